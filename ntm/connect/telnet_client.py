"""Finds out how this system's telnet can run with no way to a local command."""

import functools
import os
import subprocess
from pathlib import Path

from ntm import programs
from ntm.errors import NtmError

SYSTEM_RC = Path("/etc/telnetrc")
_NEEDED = ("-E", "-K", "-8")  # no escape key, no automatic login, and all eight bits
_SKIP_RC = "-c"  # a telnetrc can bring the escape key back, or run a command


def command() -> list[str]:
    """netkit's lacks -c. The relay gives it no home, so only the system's file could reach it."""
    path = programs.find("telnet")
    if _takes(path, *_NEEDED, _SKIP_RC):
        return [path, *_NEEDED, _SKIP_RC]
    if not _takes(path, *_NEEDED):
        raise _unusable(f"{path} cannot turn its escape key off (it refuses {' '.join(_NEEDED)}).")
    if _holds_commands(SYSTEM_RC):
        raise _unusable(f"{path} always runs {SYSTEM_RC}, which could open a local shell. Empty that file.")
    return [path, *_NEEDED]


def _unusable(problem: str) -> NtmError:
    return NtmError("missing_program", f"{problem} Another telnet would do. {programs.how_to_install('telnet')}")


def _takes(path: str, *options: str) -> bool:
    program = Path(path).resolve()
    try:
        return _ends_well((path, *options), (program, program.stat().st_mtime_ns))
    except (OSError, subprocess.TimeoutExpired):
        raise _unusable(f"{path} does not run.") from None


@functools.lru_cache(maxsize=8)
def _ends_well(argv: tuple[str, ...], _version: object) -> bool:
    """With no host and no input, a telnet that knows the options ends at once, and well."""
    ran = subprocess.run(argv, input=b"", capture_output=True, env={"HOME": os.devnull}, timeout=5, check=False)
    return ran.returncode == 0


def _holds_commands(file: Path) -> bool:
    try:
        lines = file.read_bytes().splitlines()
    except OSError:
        return False  # nor can telnet read it
    return any(line.strip() and not line.startswith(b"#") for line in lines)
