"""Finds and runs the system programs that ntm relies on."""

import asyncio
import contextlib
import os
import platform
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ntm import caller
from ntm.errors import NtmError

# By system: how it installs, and the packages whose names differ from their programs'.
_INSTALLERS: dict[str, tuple[str, dict[str, str]]] = {
    "debian": ("apt install", {"ssh": "openssh-client", "telnet": "inetutils-telnet"}),
    "fedora": ("dnf install", {"ssh": "openssh-clients"}),
    "suse": ("zypper install", {"ssh": "openssh-clients", "pass": "password-store"}),
    "arch": ("pacman -S", {"ssh": "openssh", "telnet": "inetutils"}),
    "alpine": ("apk add", {"ssh": "openssh-client", "telnet": "inetutils-telnet"}),
    "darwin": ("brew install", {"ssh": "openssh"}),
}


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


def missing(name: str) -> NtmError:
    return NtmError("missing_program", f"`{name}` is not on the server's PATH. {how_to_install(name)}")


def how_to_install(name: str) -> str:
    name = name.partition("-")[0]  # ssh-keygen comes with ssh
    if not (system := _system()):
        return f"Install {name} with this system's package manager."
    installer, packages = _INSTALLERS[system]
    return f"Install it: {installer} {packages.get(name, name)}"


def how_to_get_older_ssh() -> str:
    if _system() == "debian":
        return "Install one: apt install openssh-client-ssh1"
    return "Build OpenSSH 7.5, or take ssh1 from Debian's openssh-client-ssh1."


def _system() -> str | None:
    """This one, or a known one that it is like."""
    try:
        release = platform.freedesktop_os_release()
        names = [release["ID"], *release.get("ID_LIKE", "").split()]
    except OSError:
        names = [sys.platform]
    return next((name for name in names if name in _INSTALLERS), None)


def which(name: str) -> str | None:
    """As the caller's shell would find it."""
    folders = os.get_exec_path(caller.environment())
    path = os.pathsep.join(str(caller.folder() / folder) for folder in folders)
    found = shutil.which(caller.path(name) if os.sep in name else name, path=path)
    return os.path.abspath(found) if found else None


def find(name: str) -> str:
    if path := which(name):
        return path
    raise missing(name)


def minimal_environment() -> dict[str, str]:
    """The client's environment holds provider keys, which no child has a use for."""
    return caller.variables("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE")


async def run(argv: Sequence[str], environment: Mapping[str, str], stdin: bytes | None = None) -> Result:
    process = await asyncio.create_subprocess_exec(
        *argv,
        stdin=asyncio.subprocess.DEVNULL if stdin is None else asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=environment,
        cwd=caller.folder() if caller.folder().is_dir() else "/",
        start_new_session=True,
    )
    try:
        stdout, stderr = await process.communicate(stdin)
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        raise
    return Result(await process.wait(), os.fsdecode(stdout), stderr.decode(errors="replace"))
