"""What became of a write, for whoever comes after a call whose reply never did."""

from collections.abc import Sequence
from typing import NamedTuple

from ntm.sessions.input.write_order import Write


class Progress(NamedTuple):
    order_number: int
    sent: int
    unsent: int
    file: str | None
    next_line: int  # in the file or the paste
    rejected: Sequence[int] = ()
    unexpected: Sequence[int] = ()
    unsaved: str | None = None  # the name under which its output was to be saved

    @classmethod
    def of(cls, order: Write, sent: int, rejected: Sequence[int] = (), unexpected: Sequence[int] = ()) -> "Progress":
        file, next_line = order.origin.name if order.origin else None, order.skipped_lines + sent + 1
        return cls(order.called_at, sent, len(order.lines) - sent, file, next_line, rejected, unexpected)

    @property
    def is_notable(self) -> bool:
        return any((self.unsent, self.rejected, self.unexpected, self.unsaved))

    def __str__(self) -> str:
        what = f"the file {self.file}" if self.file else "a write"
        last = self.next_line - 1
        where = f"after line {last} of {last + self.unsent}" if self.sent else f"before line {self.next_line}"
        keys = {
            "sent": self.sent,
            "unsent": self.unsent,
            "from_line": self.next_line if self.unsent else None,
            "rejected": ",".join(map(str, self.rejected[:10])) or None,
            "unexpected": ",".join(map(str, self.unexpected[:10])) or None,
            "not_saved": self.unsaved,
        }
        listed = " ".join(f"{name}={value}" for name, value in keys.items() if value is not None)
        return f"{what} {'stopped' if self.rejected or self.unexpected else 'was interrupted'} {where} ({listed})"
