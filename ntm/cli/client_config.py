"""What an MCP client needs in order to start this install."""

import os
import sys
from pathlib import Path
from typing import Any

from ntm import paths

SERVER_KEY = "network-terminal"
GUARDED_TOOLS = ("open_session", "terminal_write_sensitive")


def program() -> list[str]:
    script = Path(sys.executable).with_name("ntm")
    # -P keeps a folder named ntm in the client's project from being imported instead.
    return [str(script)] if script.exists() else [sys.executable, "-P", "-m", "ntm"]


def server_command() -> list[str]:
    command = [*program(), "serve"]
    moved = "NETWORK_MCP_CONFIG_DIR" in os.environ or "XDG_CONFIG_HOME" in os.environ
    return [*command, "--config-dir", str(paths.config_dir())] if moved else command


def opencode(command: list[str] | None = None, environment: dict[str, str] | None = None) -> dict[str, Any]:
    server = {"type": "local", "command": command or server_command(), "enabled": True}
    return {
        "$schema": "https://opencode.ai/config.json",
        "mcp": {SERVER_KEY: {**server, **({"environment": environment} if environment else {})}},
        "permission": {f"{SERVER_KEY}_{tool}": "ask" for tool in GUARDED_TOOLS},
    }


def mcp_servers() -> dict[str, Any]:
    command, *arguments = server_command()
    return {"mcpServers": {SERVER_KEY: {"command": command, "args": arguments}}}
