"""Regular expressions from the model, which get a bounded size and a bounded time."""

import asyncio
import contextlib
import math
import re

from ntm.errors import NtmError

_MAX_LENGTH = 1000
_MAX_REPEATS = 100_000  # the engine unrolls counted repeats while compiling, where no time limit applies
_SHORT_TEXT, _ON_THE_LOOP_S, _IN_A_THREAD_S = 1 << 14, 0.002, 1.0
_COUNT = re.compile(r"\{(\d+)[,}]")


class Pattern:
    def __init__(self, source: str, argument: str) -> None:
        import regex  # slow to import, and many sessions never need it

        self._argument = argument
        if len(source) > _MAX_LENGTH or _repeats(source) > _MAX_REPEATS:
            raise NtmError(
                "limit_exceeded", f"{argument} is over {_MAX_LENGTH} characters or repeats too much. Simplify it."
            )
        try:
            self._compiled: regex.Pattern[str] = regex.compile(source, regex.MULTILINE, cache_pattern=False)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise NtmError(
                "invalid_argument", f"{argument} is not a valid regex: {error}. Escape special characters."
            ) from None

    def find(self, text: str, timeout_s: float, start: int = 0) -> int:
        """Where the first match starts, or -1. Releases the GIL while it looks."""
        try:
            found = self._compiled.search(text, start, timeout=max(timeout_s, 1e-6), concurrent=True)
        except TimeoutError:
            raise self._too_slow() from None
        return found.start() if found else -1

    async def is_in(self, text: str) -> bool:
        """A long or slow search goes to a thread."""
        if len(text) < _SHORT_TEXT:
            with contextlib.suppress(NtmError):
                return self.find(text, _ON_THE_LOOP_S) >= 0
        return await asyncio.to_thread(self.find, text, _IN_A_THREAD_S) >= 0

    def without_matches(self, text: str, timeout_s: float) -> str:
        try:
            return self._compiled.sub("", text, timeout=max(timeout_s, 1e-6))
        except TimeoutError:
            raise self._too_slow() from None

    def spans(self, text: str, timeout_s: float) -> list[tuple[int, int]]:
        try:
            return [found.span() for found in self._compiled.finditer(text, timeout=max(timeout_s, 1e-6))]
        except TimeoutError:
            raise self._too_slow() from None

    def _too_slow(self) -> NtmError:
        return NtmError("limit_exceeded", f"{self._argument} takes too long to match. Simplify it.")


def _repeats(source: str) -> int:
    """An upper bound on the unrolled size: counts on groups may nest, so they multiply."""
    counts = [(max(1, int(found[1])), source[found.start() - 1] in ")}+?*") for found in _COUNT.finditer(source)]
    nested = math.prod(count for count, on_group in counts if on_group)
    return nested * max((count for count, on_group in counts if not on_group), default=1)
