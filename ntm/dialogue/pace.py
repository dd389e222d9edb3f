"""How slowly a link delivers a line, so that a pause inside one is not taken for its end."""

from collections import deque

_TRICKLE_BYTES = 64  # a fast link delivers more than this at a time
_FAST_GAP_S = 0.0005
_PAUSE_S = 0.3  # a longer gap is the device thinking, not the link


class Pace:
    def __init__(self) -> None:
        self._gaps = deque([0.0] * 7, maxlen=7)

    def note(self, gap_s: float, size: int, *, continues_line: bool) -> None:
        trickles = continues_line and size <= _TRICKLE_BYTES and _FAST_GAP_S < gap_s < _PAUSE_S
        self._gaps.append(gap_s if trickles else 0.0)

    @property
    def margin_s(self) -> float:
        """Silence to add to every wait; none on a fast link."""
        if not any(self._gaps):
            return 0
        median = sorted(self._gaps)[len(self._gaps) // 2]
        return median and 0.02 + 4 * max(self._gaps)
