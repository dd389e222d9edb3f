"""What an MCP client needs in order to start this install."""

import os
import sys
from pathlib import Path
from typing import Any

from ntm import paths
from ntm.connect.launch import KERBEROS_VARIABLES

SERVER_KEY = "network-terminal"
GUARDED_TOOLS = ("open_session", "terminal_write_sensitive")
# Most clients give a server little more than PATH and HOME. These say where things are, and none holds a secret.
_PLACES = (
    "SSH_AUTH_SOCK",
    *KERBEROS_VARIABLES,
    "PASSWORD_STORE_DIR",
    "GNUPGHOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "PYTHON_KEYRING_BACKEND",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_RUNTIME_DIR",
    "NETWORK_MCP_RUNTIME_DIR",
)


def program() -> list[str]:
    script = Path(sys.executable).with_name("ntm")
    # -P keeps a folder named ntm in the client's project from being imported instead.
    return [str(script)] if script.exists() else [sys.executable, "-P", "-m", "ntm"]


def server_command() -> list[str]:
    command = [*program(), "serve"]
    folder = paths.config_dir()
    # The server refuses to work with a named folder that is missing, and nobody needs to have made this one.
    is_moved = "XDG_CONFIG_HOME" in os.environ and folder.exists()
    is_named = bool(os.environ.get("NETWORK_MCP_CONFIG_DIR"))
    return [*command, "--config-dir", str(folder)] if is_named or is_moved else command


def opencode(command: list[str] | None = None, environment: dict[str, str] | None = None) -> dict[str, Any]:
    server = {"type": "local", "command": command or server_command(), "enabled": True}
    return {
        "$schema": "https://opencode.ai/config.json",
        "mcp": {SERVER_KEY: {**server, **({"environment": environment} if environment else {})}},
        "permission": {f"{SERVER_KEY}_{tool}": "ask" for tool in GUARDED_TOOLS},
    }


def mcp_servers() -> dict[str, Any]:
    command, *arguments = server_command()
    server: dict[str, Any] = {"command": command, "args": arguments}
    if environment := {name: os.environ[name] for name in _PLACES if os.environ.get(name)}:
        server["env"] = environment
    return {"mcpServers": {SERVER_KEY: server}}
