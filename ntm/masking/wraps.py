"""Lines that a device has broken, which are masked as one."""

from collections.abc import Iterable

from ntm.masking.spans import Span

_MAX_LINES = 64


class WrappedLines:
    def __init__(self) -> None:
        self._lines: list[tuple[str, int]] = []  # each goes on in the next; with where its own text ends

    def __len__(self) -> int:
        return len(self._lines)

    @property
    def has_room(self) -> bool:
        return len(self._lines) < _MAX_LINES

    @property
    def first_text(self) -> str:
        text, end = self._lines[0]
        return text[:end]

    @property
    def last_line(self) -> str:
        return self._lines[-1][0]

    def add(self, line: str, mark_length: int) -> None:
        self._lines.append((line, max(0, len(line) - mark_length)))

    def pop(self) -> str:
        return self._lines.pop()[0]

    def joined_with(self, line: str) -> str:
        return self._join(line)[0] if self._lines else line

    def finish(self, line: str, tokens: Iterable[tuple[Span, str]]) -> str:
        """The lines as the device broke them. The tokens come last first, with their spans in the joined line."""
        jumps = self._join(line)[1] if self._lines else []
        shown = "\n".join([*(text for text, _ in self._lines), line]) if jumps else line
        self._lines = []
        for (start, end), token in tokens:
            if jumps:
                start += sum(skipped for at, skipped in jumps if at <= start)
                end += sum(skipped for at, skipped in jumps if at < end)
            shown = shown[:start] + token + shown[end:]
        return shown

    def _join(self, line: str) -> tuple[str, list[tuple[int, int]]]:
        """Also returns where the joining left out how many characters."""
        joined, jumps, skipped = "", [], 0
        for index, (text, end) in enumerate([*self._lines, (line, len(line))]):
            indent = min(end, len(text) - len(text.lstrip())) if index else 0
            jumps.append((len(joined), skipped + indent))
            joined += text[indent:end]
            skipped = len(text) - end + 1
        return joined, jumps
