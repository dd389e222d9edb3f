"""How long the exchange has stood still. Messages and repaints do not count, or a device that logs never would."""

from collections import deque

from ntm.dialogue.messages import Passage

_TRICKLE_CHARACTERS = 64  # a fast link delivers more than this at a time
_FAST_GAP_S = 0.0005
_PAUSE_S = 0.3  # a longer gap is the device thinking, not the link
_GAPS = 7


class Silence:
    def __init__(self, now: float) -> None:
        self._sent_at = self._received_at = self._own_line_at = now
        self._gaps = deque([0.0] * _GAPS, maxlen=_GAPS)  # inside lines, on a link that delivers them in a trickle
        self._last_line = ""
        self._is_interrupted = False  # a message has come since that line
        self.has_own_line = False  # since the latest input

    def note_input(self, now: float) -> None:
        self._sent_at, self.has_own_line = now, False

    def note_bytes(self, size: int, now: float, *, continues_line: bool) -> None:
        gap_s = now - self._received_at
        is_inside_line = continues_line and self._received_at > self._sent_at
        trickles = is_inside_line and size <= _TRICKLE_CHARACTERS and _FAST_GAP_S < gap_s < _PAUSE_S
        self._gaps.append(gap_s if trickles else 0.0)
        self._received_at = now

    def note_lines(self, passage: Passage, now: float) -> None:
        own = (passage.before + passage.after if passage.messages else passage.text[-1000:]).strip()
        if own:
            if not self._is_repaint(own):
                self._own_line_at, self.has_own_line = now, True
            self._last_line, self._is_interrupted = own.rpartition("\n")[2].strip(), False
        self._is_interrupted |= bool(passage.messages)

    def ends_at(self, silence_s: float, own_line: str) -> float:
        """When the line will have stood for so long. `own_line` is the unfinished one, unless that is a message."""
        is_new = own_line and not self._is_repaint(own_line)
        return max(self._sent_at, self._received_at if is_new else self._own_line_at) + silence_s + self._margin_s()

    def _is_repaint(self, text: str) -> bool:
        return self._is_interrupted and text == self._last_line

    def _margin_s(self) -> float:
        """On a slow link, a pause inside a line must not be taken for its end."""
        if self._gaps.count(0.0) > _GAPS // 2:
            return 0
        return 0.02 + 4 * max(self._gaps)
