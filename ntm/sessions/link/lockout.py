"""Keeps one wrong password from locking an account on a whole fleet."""

import asyncio

MAX_REFUSALS = 2  # servers commonly lock an account at the third


class LockoutGuard:
    """Until some host accepts the password, only MAX_REFUSALS logins may have it out or refused."""

    def __init__(self) -> None:
        self._is_proven = False
        self._out = self._refused = 0
        self._changed = asyncio.Event()

    async def begin(self) -> bool:
        """Waits for a turn. False means that the password must not be sent."""
        while not self._is_proven and self._out + self._refused >= MAX_REFUSALS:
            if not self._out:
                return False
            await self._changed.wait()
        self._out += 1
        return True

    def end(self, accepted: bool | None) -> None:
        """None means that the login ended for some other reason."""
        self._out -= 1
        self._is_proven |= accepted is True
        self._refused += accepted is False
        self._changed.set()
        self._changed = asyncio.Event()
