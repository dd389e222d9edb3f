"""Keeps what was looked up for a live session, since gpg-agent forgets its passphrase in the middle of the work."""

from dataclasses import dataclass, field
from typing import Protocol
from weakref import WeakSet

from ntm.credentials import stores
from ntm.credentials.secret import Secret


class Holder(Protocol):
    @property
    def is_live(self) -> bool: ...


@dataclass
class Found:
    secret: Secret
    version: stores.Version | None
    holders: WeakSet[Holder] = field(default_factory=WeakSet)

    @property
    def is_held(self) -> bool:
        return any(holder.is_live for holder in self.holders)


class HeldSecrets:
    def __init__(self) -> None:
        self._held: dict[str, Found] = {}

    async def look_up(self, entry: str) -> Found:
        """An entry that has changed or gone is never served from here."""
        self._held = {name: found for name, found in self._held.items() if found.is_held}
        held, version = self._held.get(entry), stores.version_of(entry)
        if held and version and held.version == version:
            return held
        try:
            return Found(await stores.look_up(entry), version, held.holders if held else WeakSet())
        except stores.KeyringLocked:  # a keyring shows no versions, so it is asked while it answers
            if held:
                return held
            raise

    def hold(self, entry: str, found: Found, holder: Holder) -> Secret:
        found.holders.add(holder)
        self._held[entry] = found
        return found.secret

    def take_over(self, earlier: "HeldSecrets", holder: Holder) -> None:
        for entry, found in earlier._held.items():
            if holder in found.holders:
                self._held.setdefault(entry, found)
