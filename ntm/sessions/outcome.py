"""What one call did to one session."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ntm.dialogue.state import RUNNING, State, Status
from ntm.errors import NtmError
from ntm.sessions.output.excerpt import Excerpt, position_of
from ntm.sessions.output.results import Listing
from ntm.sessions.output.unread import Position
from ntm.sessions.session import Session


class Drawn(NamedTuple):
    """A line of a file that drew output."""

    number: int  # in the file
    echo_line: int  # these are in the scrollback
    lines: range


@dataclass
class Outcome:
    session: Session | None = None  # if set, the reply has its status and its output
    status: Status = RUNNING
    position: Position | None = None  # how far the output had got when the status was taken
    host: str = ""  # names a failure that has no session
    session_id: str = ""  # names a failure that leaves the output unread
    error: NtmError | None = None
    rejected: list[int] = field(default_factory=list)
    unexpected: list[int] = field(default_factory=list)
    order_number: int = 0  # of the write that it tells of
    was_sent: bool = False
    was_interrupted: bool = False
    has_fallen_short: bool = False  # its output was not saved or compared, as was asked
    is_done: bool = False  # the call asked nothing of the device, so any status will do
    unsent: int = 0
    warnings: list[str] = field(default_factory=list)
    excerpt: Excerpt | None = None  # given in place of the unread output, which stays unread
    keys: dict[str, object] = field(default_factory=dict)  # further ones for the status line
    listings: list[Listing] = field(default_factory=list)
    first_line: int = 0  # of the scrollback, when a file began
    drawn: list[Drawn] = field(default_factory=list)

    @property
    def has_run_through(self) -> bool:
        """Every line was taken, and the device is certainly done."""
        has_failed = self.error or self.rejected or self.unexpected or self.was_interrupted or self.unsent
        return not has_failed and (self.status.is_certain(State.PROMPT) or self.status.state is State.MATCHED)

    def stands_at(self, session: Session, status: Status) -> "Outcome":
        self.session, self.status, self.position = session, status, position_of(session, status)
        return self

    def take_result(self, session: Session, status: Status, *, is_last: bool = True) -> "Outcome":
        """The first call to see a line end tells what became of it."""
        if status.state not in (State.RUNNING, State.PAGER) and (line := session.dialogue.entered_line()):
            output = range(session.stream.output_line, session.scrollback.next)
            result = session.results.take(line, output, session.dialogue.visited)
            self.rejected += result.rejected
            self.unexpected += result.unexpected
            self.warnings += result.warnings
            if result.listing:
                self.listings.append(result.listing)
            if result.outcome:
                session.record.add_result(result.outcome, is_followed=not is_last)
        return self
