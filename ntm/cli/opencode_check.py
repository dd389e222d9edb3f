"""Finds out whether the user's OpenCode asks before the two guarded tools."""

import json
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ntm import paths
from ntm.cli.client_config import GUARDED_TOOLS

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
_NAMES = ("opencode.json", "opencode.jsonc")


def config_files(project: Path) -> list[Path]:
    """In the order in which OpenCode lays them over one another."""
    folders = [*reversed(project.parents), project]
    candidates = [paths.user_config_home() / "opencode" / name for name in ("config.json", *_NAMES)]
    candidates += [Path(chosen) for chosen in [os.environ.get("OPENCODE_CONFIG")] if chosen]
    candidates += [folder / inner / name for inner in ("", ".opencode") for folder in folders for name in _NAMES]
    return [path for path in candidates if os.path.isfile(path)]


def read_configs(files: list[Path]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in files:
        try:
            text = _LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", path.read_text("utf-8-sig")))
            _merge(merged, _checked(json.loads(text.strip() or "{}")))
        except (OSError, ValueError) as error:
            raise ValueError(f"{path} cannot be read: {error}") from None
    return merged


def server_keys(config: dict[str, Any]) -> list[str]:
    def runs_ntm(server: Any) -> bool:
        command = server["command"] if isinstance(server.get("command"), list) else []
        return any(Path(str(word)).name in ("ntm", "network-terminal-mcp") for word in command)

    return [key for key, server in (config.get("mcp") or {}).items() if runs_ntm(server)]


def unguarded_tools(config: dict[str, Any], key: str) -> Iterator[str]:
    agents = {f" (for the agent {name})": agent for name, agent in (config.get("agent") or {}).items()}
    for tool in GUARDED_TOOLS:
        name = f"{re.sub(r'[^A-Za-z0-9_-]', '_', key)}_{tool}"
        if _action(config.get("permission"), name, "allow") == "allow":
            yield name
        else:
            yield from (
                name + who for who, agent in agents.items() if _action(agent.get("permission"), name, "") == "allow"
            )


def _checked(config: Any) -> dict[str, Any]:
    if not isinstance(config, dict):
        raise ValueError("it is no JSON object")
    for name in ("mcp", "agent"):
        section = config.get(name) or {}
        if not (isinstance(section, dict) and all(isinstance(entry, dict) for entry in section.values())):
            raise ValueError(f'"{name}" must be an object of objects')
    for holder in (config, *(config.get("agent") or {}).values()):
        if not isinstance(holder.get("permission") or {}, str | dict):
            raise ValueError('"permission" must be an object or a string')
    return config


def _action(rules: Any, tool: str, action: str) -> str:
    """The last rule that matches wins."""
    for pattern, value in ({"*": rules} if isinstance(rules, str) else rules or {}).items():
        if fnmatchcase(tool, pattern):
            action = value.get("*", action) if isinstance(value, dict) else value
    return action


def _merge(into: dict[str, Any], layer: dict[str, Any]) -> None:
    for name, value in layer.items():
        if isinstance(value, dict) and isinstance(into.get(name), dict):
            _merge(into[name], value)
        else:
            into[name] = value
