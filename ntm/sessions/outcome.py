"""What one call did to one session."""

from dataclasses import dataclass, field

from ntm.dialogue.state import RUNNING, State, Status
from ntm.errors import NtmError
from ntm.sessions.output.excerpt import Excerpt, position_of
from ntm.sessions.output.results import Listing
from ntm.sessions.output.unread import Position
from ntm.sessions.session import Session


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
    was_sent: bool = False
    was_interrupted: bool = False
    is_done: bool = False  # the call asked nothing of the device, so any status will do
    unsent: int = 0
    warnings: list[str] = field(default_factory=list)
    excerpt: Excerpt | None = None  # given in place of the unread output, which stays unread
    listing: Listing | None = None

    def stands_at(self, session: Session, status: Status) -> "Outcome":
        self.session, self.status, self.position = session, status, position_of(session, status)
        return self

    def take_result(self, session: Session, status: Status) -> "Outcome":
        """The first call to see a line end tells what became of it."""
        if status.state not in (State.RUNNING, State.PAGER) and (line := session.dialogue.entered_line()):
            output = range(session.stream.output_line, session.scrollback.next)
            result = session.results.take(line, output)
            self.rejected += result.rejected
            self.unexpected += result.unexpected
            self.warnings += result.warnings
            self.listing = result.listing or self.listing
        return self
