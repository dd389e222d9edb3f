"""The start and the end of what a line drew, without the messages that came between."""

_KEPT = 4096  # characters at each end
_MAX_CUT_LINES = 32


class Reply:
    def __init__(self) -> None:
        self.head = ""
        self.end = ""
        self.cut_lines: list[str] = []  # how lines that messages cut may have read

    def __bool__(self) -> bool:
        return bool(self.end) and not self.end.isspace()

    def add(self, lines: str) -> None:
        if len(self.head) < _KEPT:
            self.head += lines[:_KEPT]
        self.end = (self.end + lines[-_KEPT:])[-_KEPT:]

    def add_readings(self, readings: list[str]) -> None:
        self.cut_lines = (self.cut_lines + readings)[:_MAX_CUT_LINES]

    def first_lines(self) -> list[str]:
        """None is blank."""
        return [line for line in self.head.split("\n") if line.strip()]

    def kept_lines(self) -> list[str]:
        """All of a short reply, and both ends of a long one."""
        if len(self.head) < _KEPT:
            return self.head.split("\n")
        return [*self.head.split("\n")[:-1], *self.last_lines()]

    def last_lines(self) -> list[str]:
        whole = self.end.partition("\n")[2] if len(self.end) == _KEPT else self.end
        return [line for line in whole.split("\n") if line.strip()]
