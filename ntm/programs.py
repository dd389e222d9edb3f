"""Finds and runs the system programs that ntm relies on."""

import asyncio
import contextlib
import os
import shutil
import signal
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ntm.errors import NtmError

PACKAGES = {"ssh": "openssh-client", "telnet": "inetutils-telnet", "picocom": "picocom", "pass": "pass"}


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


def missing(name: str) -> NtmError:
    package = PACKAGES.get(name.partition("-")[0], name)
    return NtmError("missing_program", f"`{name}` is not on the server's PATH. Install it: apt install {package}")


def find(name: str) -> str:
    if path := shutil.which(name):
        return os.path.abspath(path)
    raise missing(name)


def minimal_environment() -> dict[str, str]:
    """The client's environment holds provider keys, which no child has a use for."""
    return {name: os.environ[name] for name in ("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE") if name in os.environ}


async def run(argv: Sequence[str], environment: Mapping[str, str]) -> Result:
    process = await asyncio.create_subprocess_exec(
        *argv,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=environment,
        start_new_session=True,
    )
    try:
        stdout, stderr = await process.communicate()
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        raise
    return Result(await process.wait(), os.fsdecode(stdout), stderr.decode(errors="replace"))
