"""Where ntm keeps things, and how it keeps them private."""

import os
from pathlib import Path

from ntm import caller

APP = "network-terminal-mcp"


def config_dir() -> Path:
    if chosen := caller.environment().get("NETWORK_MCP_CONFIG_DIR"):
        return caller.path(chosen)
    return default_config_dir()


def default_config_dir() -> Path:
    return user_config_home() / APP


def user_config_home() -> Path:
    return caller.path(caller.environment().get("XDG_CONFIG_HOME") or "~/.config")


def state_dir() -> Path:
    return caller.path(caller.environment().get("XDG_STATE_HOME") or "~/.local/state") / APP


def log_file() -> Path:
    return state_dir() / "server.log"


def saved_dir() -> Path:
    return state_dir() / "saved"


def wrapper(name: str) -> Path:
    """A program of wrappers/, which is beside the package in a checkout and inside it in a wheel."""
    package = Path(__file__).resolve().parent
    shipped = package / "wrappers"
    return (shipped if shipped.is_dir() else package.parent / "wrappers") / name


def make_private_dir(path: Path) -> Path:
    """Like mkdir -p, but the parents that it creates are 0700 too."""
    if not path.is_dir():
        make_private_dir(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def open_private(path: Path, flags: int = os.O_WRONLY | os.O_APPEND) -> int:
    make_private_dir(path.parent)
    return os.open(path, flags | os.O_CREAT, 0o600)
