"""Who may type: calls take turns, and the operator can take the keyboard from them all."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from ntm.errors import NtmError
from ntm.sessions.clock import Clock, wake


class Ticket(NamedTuple):
    """What had happened when a call was made."""

    stops: int


class Turns:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._queue: deque[asyncio.Future[None]] = deque()  # the first has the turn
        self._stops = 0  # each drops the writes that were called for before it
        self.interruptions = 0  # each stops the paste that is under way
        self.operator_has_keyboard = False
        self.calls = 0  # in progress
        self.used_at = clock.time()

    @property
    def is_taken(self) -> bool:
        return bool(self._queue)

    @property
    def is_in_use(self) -> bool:
        return bool(self.calls) or self.operator_has_keyboard

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        self.calls += 1
        try:
            yield
        finally:
            self.calls -= 1
            self.used_at = self._clock.time()

    def ticket(self) -> Ticket:
        return Ticket(self._stops)

    def check_ticket(self, ticket: Ticket) -> None:
        if self.operator_has_keyboard:
            raise NtmError(
                "operator_control", "The operator has the keyboard. Follow with terminal_read, and retry later."
            )
        if ticket.stops != self._stops:
            raise NtmError(
                "not_sent", "Ctrl-C or the operator came before this write's turn. Check the session, then resend."
            )

    @contextlib.asynccontextmanager
    async def take(self, ticket: Ticket, timeout: float) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        try:
            if self._queue[0] is not turn:
                await self._wait(turn, timeout)
            self.check_ticket(ticket)
            if self._queue[0] is not turn:
                raise NtmError(
                    "session_busy",
                    "Nothing was sent. Another write outlasted this one's timeout. Wait with terminal_read.",
                )
            yield
        finally:
            self._queue.remove(turn)
            if self._queue:
                wake(self._queue[0])

    def interrupt(self) -> None:
        self.interruptions += 1

    def stop(self) -> None:
        self._stops += 1
        self.interrupt()
        for turn in self._queue:
            wake(turn)

    def give_to_operator(self) -> None:
        self.operator_has_keyboard = True
        self.stop()

    def give_back(self) -> None:
        self.operator_has_keyboard, self.used_at = False, self._clock.time()

    async def _wait(self, turn: asyncio.Future[None], timeout: float) -> None:
        timer = self._clock.call_at(self._clock.time() + timeout, wake, turn)
        try:
            await turn
        finally:
            timer.cancel()
