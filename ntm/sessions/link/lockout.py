"""Keeps one wrong password from locking an account on a whole fleet."""

import asyncio
from enum import Enum, auto

MAX_REFUSALS = 2  # servers commonly lock an account at the third


class Reception(Enum):
    """What became of a password that was sent."""

    ACCEPTED = auto()
    REFUSED = auto()
    DOUBTFUL = auto()  # the reply sounds like a refusal, and no prompt came; it uses a try up all the same
    UNKNOWN = auto()  # the login ended for some other reason


class LockoutGuard:
    """Until some host accepts the password, only MAX_REFUSALS logins may have it out or refused."""

    def __init__(self) -> None:
        self._is_proven = False
        self._out = self._refused = self.waiting = 0
        self.has_doubts = False
        self._changed = asyncio.Event()

    async def begin(self) -> bool:
        """Waits for a turn. False means that the password must not be sent."""
        while not self._is_proven and self._out + self._refused >= MAX_REFUSALS:
            if not self._out:
                return False
            self.waiting += 1
            try:
                await self._changed.wait()
            finally:
                self.waiting -= 1
        self._out += 1
        return True

    def end(self, reception: Reception) -> None:
        self._out -= 1
        self._is_proven |= reception is Reception.ACCEPTED
        self.has_doubts |= reception is Reception.DOUBTFUL
        if reception in (Reception.REFUSED, Reception.DOUBTFUL):
            self._refused += 1
        self._changed.set()
        self._changed = asyncio.Event()
