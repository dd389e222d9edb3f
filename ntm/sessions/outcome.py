"""What one call did to one session."""

from dataclasses import dataclass, field

from ntm.errors import NtmError
from ntm.sessions.excerpt import Excerpt
from ntm.sessions.session import Session
from ntm.terminal.state import State


@dataclass
class Outcome:
    session: Session | None = None  # if set, its unread output goes into the reply
    state: State = State.RUNNING
    host: str = ""  # names a failure that has no session
    session_id: str = ""  # names a failure that leaves the output unread
    error: NtmError | None = None
    rejected: list[int] = field(default_factory=list)
    was_sent: bool = False
    unsent: int = 0
    warnings: list[str] = field(default_factory=list)
    excerpt: Excerpt | None = None  # given in place of the unread output, which stays unread
    output: range | None = None  # the lines that a finished command printed
    earlier_output: range | None = None  # the same, when it last ran
