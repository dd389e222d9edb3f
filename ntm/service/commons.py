"""What the clients of one daemon share."""

import asyncio
import itertools
import re
import secrets
from collections.abc import Callable, Iterator

from ntm.service.login_slots import Ways
from ntm.sessions.session import Dial, Session

_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Commons:
    def __init__(self, dial: Dial, is_taken: Callable[[str], bool], on_forgotten: Callable[[], None]) -> None:
        self.dial, self._is_taken, self.on_forgotten = dial, is_taken, on_forgotten
        self.ways = Ways()
        self.dialling = asyncio.Lock()  # what was checked before one session starts must still hold after
        self.secret_numbers: Iterator[int] = itertools.count(1)
        self.on_start: list[Callable[[Session], None]] = []
        self.closing: set[asyncio.Task[None]] = set()

    def new_id(self, host: str) -> str:
        name = host.rpartition("/")[2]
        name = re.sub(r"[^\w.-]", "_", name if name[:1].isdigit() else name.partition(".")[0])[:24]
        while True:
            candidate = f"{name}-{''.join(secrets.choice(_ID_LETTERS) for _ in range(3))}"
            if not self._is_taken(candidate):
                return candidate
