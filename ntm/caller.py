"""The environment and working folder of whoever a call is for. The daemon's own are nobody's.

Tasks, timers and threads inherit the caller of the code that started them. Outside the daemon it is this process.
"""

import os
from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path

_caller: ContextVar[tuple[Mapping[str, str], Path] | None] = ContextVar("caller", default=None)


def act_for(environment: Mapping[str, str], folder: Path) -> None:
    _caller.set((environment, folder))


def environment() -> Mapping[str, str]:
    return caller[0] if (caller := _caller.get()) else os.environ


def variables(*names: str) -> dict[str, str]:
    """Those of them that are set."""
    given = environment()
    return {name: given[name] for name in names if name in given}


def folder() -> Path:
    try:
        return caller[1] if (caller := _caller.get()) else Path.cwd()
    except FileNotFoundError:  # it has been removed
        return Path("/")


def home() -> Path:
    return Path(environment().get("HOME") or Path.home())


def expand_user(name: str) -> str:
    if name == "~" or name.startswith("~/"):
        return f"{home()}{name[1:]}"
    return os.path.expanduser(name)  # ~somebody


def path(name: str) -> Path:
    """Where a name leads in the caller's shell."""
    return folder() / expand_user(name)
