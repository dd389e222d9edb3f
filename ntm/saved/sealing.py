"""Encrypts the secrets of saved output, under a key that only the user's `pass` key or keyring gives back."""

import asyncio
import json
import secrets
import shlex

from cryptography.fernet import Fernet, InvalidToken

from ntm import programs
from ntm.credentials import stores
from ntm.errors import NtmError

_KEYRING_SERVICE = "ntm-saved-output"
_Reference = tuple[str, str]  # where the key is: gpg and the key encrypted, or keyring and its name there


class Sealer:
    """One key serves a whole client, so that a fleet costs one call of gpg and a relock spoils no comparison."""

    def __init__(self) -> None:
        self._keys: dict[_Reference, Fernet] = {}
        self._own: _Reference | None = None
        self._lock = asyncio.Lock()

    async def seal(self, values: list[str | None]) -> dict[str, str] | None:
        """None if the user has neither store."""
        async with self._lock:
            self._own = self._own or await self._new_key()
        if not self._own:
            return None
        token = self._keys[self._own].encrypt(json.dumps(values).encode())
        return {"by": self._own[0], "key": self._own[1], "values": token.decode()}

    async def unseal(self, sealed: dict[str, str]) -> list[str | None]:
        reference = sealed["by"], sealed["key"]
        try:
            async with self._lock:
                if reference not in self._keys:
                    self._keys[reference] = Fernet(await _fetch_key(*reference))
            values: list[str | None] = json.loads(self._keys[reference].decrypt(sealed["values"]))
        except (InvalidToken, ValueError):
            raise NtmError("credential_error", "The key of this saved output does not fit it. Save it again.") from None
        return values

    async def _new_key(self) -> _Reference | None:
        key = Fernet.generate_key().decode()
        reference = await _keep_with_gpg(key) or await _keep_in_keyring(key)
        if reference:
            self._keys[reference] = Fernet(key)
        return reference


async def _gpg(arguments: list[str], text: str) -> programs.Result:
    environment = stores.gpg_environment()
    options = ["--batch", "--quiet", "--pinentry-mode=error", "--no-auto-key-locate"]
    options += shlex.split(environment.get("PASSWORD_STORE_GPG_OPTS", ""))
    try:
        async with asyncio.timeout(stores.LOOKUP_TIMEOUT_S):
            return await programs.run([programs.find("gpg"), *options, *arguments], environment, text.encode())
    except TimeoutError:
        return programs.Result(1, "", "gpg did not answer in time.")


async def _keep_with_gpg(key: str) -> _Reference | None:
    """Encrypting needs no passphrase, so it works while the store is locked."""
    recipients = stores.pass_recipients()
    if not (recipients and programs.which("gpg")):
        return None
    result = await _gpg(["--armor", "--encrypt", *(f"--recipient={name}" for name in recipients)], key)
    return None if result.status else ("gpg", result.stdout)


async def _keep_in_keyring(key: str) -> _Reference | None:
    name = secrets.token_hex(8)  # of its own, since two servers may do this at once
    try:
        await stores.put_in_keyring(_KEYRING_SERVICE, name, key)
        is_kept = await _fetch_key("keyring", name) == key  # some backends take anything and keep nothing
    except NtmError:
        return None
    return ("keyring", name) if is_kept else None


async def _fetch_key(by: str, kept: str) -> str:
    if by == "keyring":
        return (await stores.look_up(f"keyring:{_KEYRING_SERVICE}/{kept}")).reveal()
    result = await _gpg(["--decrypt"], kept)
    if result.status:
        raise NtmError(
            "credential_error",
            "gpg cannot open the secrets of this saved output: its key is locked or absent. Ask the operator to "
            f"unlock it with `pass show` on any entry, then retry.\n{result.stderr[-300:].strip()}",
        )
    return result.stdout
