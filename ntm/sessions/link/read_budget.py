"""Bounds how long output is worked on in one turn of the loop, however many sessions have some, and however dense."""

import asyncio
from weakref import WeakKeyDictionary

from ntm.pacing import STRETCH_S

_LEAST_BATCH, _MOST_BATCH = 1 << 11, 1 << 17  # the least is one read


class _Turn:
    def __init__(self) -> None:
        self.spent_s = 0.0

    def end(self) -> None:
        self.spent_s = 0.0


_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, _Turn] = WeakKeyDictionary()


class ReadBudget:
    """Of one session."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._turn = _turns.setdefault(self._loop, _Turn())
        self.batch_bytes = _LEAST_BATCH

    @property
    def is_spent(self) -> bool:
        """What is left unread is reported again in the next turn."""
        return self._turn.spent_s > STRETCH_S

    def note_input(self) -> None:
        """A config full of secrets takes fifty times as long as a table."""
        self.batch_bytes = _LEAST_BATCH

    def note_batch(self, seconds: float, *, is_full: bool) -> None:
        was_spent = self.is_spent
        self._turn.spent_s += seconds
        if self.is_spent and not was_spent:
            self._loop.call_soon(self._turn.end)
        if seconds > 2 * STRETCH_S:
            self.batch_bytes = max(_LEAST_BATCH, self.batch_bytes // 2)
        elif is_full and seconds < STRETCH_S:
            self.batch_bytes = min(_MOST_BATCH, self.batch_bytes * 2)
