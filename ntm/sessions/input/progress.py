"""How far a write has got, for whoever comes after a call that was cut short."""

from typing import NamedTuple

from ntm.sessions.input.write_order import Write


class Progress(NamedTuple):
    called_at: int
    sent: int
    unsent: int
    file: str | None
    next_line: int  # in the file or the paste

    @classmethod
    def of(cls, order: Write, sent: int) -> "Progress":
        file = order.origin.name if order.origin else None
        return cls(order.called_at, sent, len(order.lines) - sent, file, order.skipped_lines + sent + 1)

    def __str__(self) -> str:
        what = f"the file {self.file}" if self.file else "a write"
        last = self.next_line - 1
        where = f"after line {last} of {last + self.unsent}" if self.sent else f"before line {self.next_line}"
        return f"{what} was interrupted {where} (sent={self.sent} unsent={self.unsent} from_line={self.next_line})"
