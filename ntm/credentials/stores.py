"""Looks a secret up without blocking the loop, and without ever opening a passphrase dialog."""

import asyncio
import json
import os
import shlex
import sys
from pathlib import Path

from ntm import caller, paths, programs
from ntm.credentials.entries import KEYRING
from ntm.credentials.secret import Secret
from ntm.errors import NtmError
from ntm.keys import CONTROL

LOOKUP_TIMEOUT_S = 15
_MAX_BYTES = 1000  # ssh cuts a longer answer from askpass

Version = tuple[int, int, int]


class KeyringLocked(NtmError):
    def __init__(self, message: str) -> None:
        super().__init__("credential_error", message)


async def look_up(entry: str) -> Secret:
    try:
        async with asyncio.timeout(LOOKUP_TIMEOUT_S):
            value = await (_from_keyring(entry) if entry.startswith(KEYRING) else _from_pass(entry))
    except TimeoutError:
        message = (
            f"Looking up {entry} took over {LOOKUP_TIMEOUT_S} s. Ask the operator to answer or close any "
            "passphrase dialog, then retry."
        )
        raise (KeyringLocked(message) if entry.startswith(KEYRING) else NtmError("credential_error", message)) from None
    return typeable(value, f"The first line of {entry}")


def typeable(value: str, what: str) -> Secret:
    # A control character would be an editing key or a second Enter, and an empty password can start
    # a password change.
    if not value or CONTROL.search(value.replace("\t", "")) or len(value.encode(errors="replace")) > _MAX_BYTES:
        raise NtmError(
            "credential_error",
            f"{what} is empty, holds a control character, or is over {_MAX_BYTES} bytes. Ask the operator to mend it.",
        )
    return Secret(value)


def store_dir() -> Path:
    return caller.path(caller.environment().get("PASSWORD_STORE_DIR") or "~/.password-store")


def version_of(entry: str) -> Version | None:
    """It changes with the value of a `pass` entry. None for any other, or one that is missing."""
    if entry.startswith(KEYRING):
        return None
    try:
        status = _file_of(entry).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def pass_recipients() -> list[str]:
    """The keys to which `pass` encrypts; none if there is no store."""
    if named := caller.environment().get("PASSWORD_STORE_KEY", "").split():
        return named
    try:
        lines = (store_dir() / ".gpg-id").read_text().splitlines()
    except (OSError, UnicodeError):
        return []
    return [name for line in lines if (name := line.partition("#")[0].strip())]


def gpg_environment() -> dict[str, str]:
    return {name: value for name, value in caller.environment().items() if name != "GPG_TTY"}


def _file_of(entry: str) -> Path:
    return store_dir() / f"{entry}.gpg"


async def _from_pass(entry: str) -> str:
    program = programs.find("pass")
    # Given a folder, pass prints a listing and succeeds.
    if not os.path.isfile(_file_of(entry)):
        raise NtmError(
            "credential_error",
            f"{entry} is not an entry of the password store {store_dir()}. Check the name, or ask the operator "
            f"to run: pass insert {shlex.quote(entry)}",
        )
    environment = gpg_environment()
    environment["PASSWORD_STORE_GPG_OPTS"] = environment.get("PASSWORD_STORE_GPG_OPTS", "") + " --pinentry-mode=error"
    result = await programs.run([program, "show", "--", entry], environment)
    if result.status:
        raise NtmError(
            "credential_error",
            f"gpg cannot decrypt {entry}: its key is locked or absent. Ask the operator to unlock it in a "
            f"terminal, then retry: pass show {shlex.quote(entry)} >/dev/null\n"
            "gpg-agent locks it again after 10 idle minutes, and after 2 hours in any case, unless default-cache-ttl "
            "and max-cache-ttl in gpg-agent.conf say otherwise. Until then ntm can read any entry, and after that "
            f"those that a live session has used.\n{result.stderr[-300:].strip()}",
        )
    return result.stdout.removeprefix("\ufeff").partition("\n")[0].removesuffix("\r")


async def put_in_keyring(service: str, user: str, value: str) -> None:
    try:
        async with asyncio.timeout(LOOKUP_TIMEOUT_S):
            await _with_keyring(service, user, value)
    except TimeoutError:
        raise KeyringLocked("The keyring did not answer in time. Ask the operator to unlock it.") from None


async def _with_keyring(service: str, user: str, new_value: str | None = None) -> str | None:
    argv = [sys.executable, "-P", str(paths.wrapper("keyring_access.py"))]
    result = await programs.run(argv, caller.environment(), json.dumps([service, user, new_value]).encode())
    if result.status:
        raise KeyringLocked(
            f"The keyring is locked or unavailable ({result.stdout[:60]}). Ask the operator to unlock it, "
            "or to run `ntm check`. The MCP client must pass DBUS_SESSION_BUS_ADDRESS on, as in `ntm config`."
        )
    value: str | None = json.loads(result.stdout)
    return value


async def _from_keyring(entry: str) -> str:
    service, _, user = entry.removeprefix(KEYRING).rpartition("/")
    value = await _with_keyring(service, user)
    if value is None:
        raise NtmError(
            "credential_error",
            f"The keyring has no {entry}. Check the name, or ask the operator to run: "
            f"keyring set {shlex.quote(service)} {shlex.quote(user)}",
        )
    return value
