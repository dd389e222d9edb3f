"""Time as a session sees it: the event loop's, or a test's."""

import asyncio
from collections.abc import Callable
from math import inf
from typing import Any, Protocol

_OVERSLEPT_S = 0.25
_CATCH_UP_S = 0.05


class Clock(Protocol):
    def time(self) -> float: ...
    def call_at(self, when: float, callback: Callable[..., object], /, *arguments: Any) -> asyncio.TimerHandle: ...


class Alarm:
    """A session's one timer. It may ring early, since moving it at every byte would cost more than that."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._timer: asyncio.TimerHandle | None = None
        self._when = inf

    def ring_by(self, when: float, callback: Callable[[bool], None]) -> None:
        """The callback learns whether it is far too late, as after the process was stopped."""
        if when < self._when:
            self.cancel()
            self._timer, self._when = self._clock.call_at(when, self._ring, callback), when

    def ring_again(self, callback: Callable[[bool], None]) -> None:
        """After oversleeping. The client program may have been stopped too, and needs a moment to catch up."""
        self.ring_by(self._clock.time() + _CATCH_UP_S, callback)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._when = None, inf

    def _ring(self, callback: Callable[[bool], None]) -> None:
        overslept = self._clock.time() > self._when + _OVERSLEPT_S
        self._timer, self._when = None, inf
        callback(overslept)


class Changes:
    """Wakes whoever waits for the next change."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiters: list[asyncio.Future[None]] = []

    async def next(self, timeout: float | None) -> None:
        waiter = asyncio.get_running_loop().create_future()
        self._waiters.append(waiter)
        timer = None if timeout is None else self._clock.call_at(self._clock.time() + timeout, wake, waiter)
        try:
            await waiter
        finally:
            self._waiters.remove(waiter)
            if timer:
                timer.cancel()

    def announce(self) -> None:
        for waiter in self._waiters:
            wake(waiter)


def wake(waiter: asyncio.Future[None]) -> None:
    if not waiter.done():
        waiter.set_result(None)
