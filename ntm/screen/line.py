"""The line under the cursor, and the edits that a device can make to it."""

from dataclasses import dataclass


@dataclass(slots=True)
class Line:
    """One logical line. It may span several rows of the screen."""

    text: str = ""
    cursor: int = 0
    # A pager marker may follow half a line of output, which its erasure must not reach.
    floor: int = 0  # how far left the cursor can go
    home: int = 0  # where CR goes
    marker_end: int = 0  # end of a blanked marker that the device has not erased yet

    def write(self, text: str) -> bool:
        """Returns whether that overwrote something."""
        if self.marker_end and not text.isspace():
            # The device went on without erasing its marker, so close the gap.
            self.text = self.text[: self.home] + self.text[self.marker_end :]
            self.cursor = max(self.home, self.cursor - (self.marker_end - self.home))
            self.marker_end = 0
        start, self.cursor = self.cursor, self.cursor + len(text)
        if start >= len(self.text):
            self.text = self.text.ljust(start) + text
            return False
        overwrote = not self.text[start : self.cursor].isspace()
        self.text = self.text[:start] + text + self.text[self.cursor :]
        if start < self.marker_end:
            self.marker_end = 0
        return overwrote

    def move_to(self, position: int) -> None:
        self.cursor = max(self.floor, position)
        self.marker_end = 0

    def blank(self, start: int, end: int) -> None:
        start, end = max(start, self.floor), min(end, len(self.text))
        if start < end:
            self.text = self.text[:start] + " " * (end - start) + self.text[end:]

    def truncate(self) -> None:
        self.text = self.text[: self.cursor]
        if self.cursor < self.marker_end:
            self.marker_end = 0

    def delete(self, count: int) -> None:
        self.text = self.text[: self.cursor] + self.text[self.cursor + count :]

    def insert_blanks(self, count: int, limit: int) -> None:
        if self.cursor < len(self.text):
            self.text = (self.text[: self.cursor] + " " * count + self.text[self.cursor :])[:limit]

    def blank_marker(self, start: int) -> None:
        """Blanks a pager marker in place, so that the device's erasure still counts right."""
        head = self.text[:start]
        self.floor = len(head.rstrip())
        self.home = start if self.floor else 0
        self.marker_end = max(len(self.text), self.cursor)
        self.text = head.ljust(self.marker_end)
