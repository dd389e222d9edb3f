"""The end of a text that keeps growing."""

from collections import deque

_KEPT = 96_000  # several full screens, with their control sequences
_SMALL_PIECE = 2048


class RecentText:
    def __init__(self) -> None:
        self._pieces: deque[str] = deque()
        self._size = 0

    def append(self, text: str) -> None:
        if len(text) > _KEPT:
            text = text[text.find("\n", -_KEPT) + 1 :][-_KEPT:]
        if self._pieces and len(self._pieces[-1]) < _SMALL_PIECE:
            self._pieces[-1] += text
        else:
            self._pieces.append(text)
        self._size += len(text)
        while self._size - len(self._pieces[0]) > _KEPT:
            self._size -= len(self._pieces.popleft())

    def last_lines(self, count: int) -> str:
        """And the unfinished one."""
        text = "".join(self._pieces)
        first, *rest = text.rsplit("\n", count + 1)
        return text[len(first) + 1 :] if len(rest) > count else text
