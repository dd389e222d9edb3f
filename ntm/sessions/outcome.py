"""What one call did to one session."""

from dataclasses import dataclass, field

from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.sessions.output.excerpt import Excerpt
from ntm.sessions.session import Session

_MAX_REMEMBERED_COMMANDS = 256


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

    def note(self, state: State) -> "Outcome":
        """Takes the state in which a wait ended. The first call to see a line end tells what became of it."""
        session, self.state = self.session, state
        assert session
        terminal, exchange = session.terminal, session.terminal.exchange
        if exchange.reported or not exchange.entered or state in (State.RUNNING, State.PAGER):
            return self
        if terminal.rejected():
            self.rejected.append(exchange.number)
            exchange.reported = True
        elif exchange.finished:
            exchange.reported, command = True, " ".join(exchange.display.split())
            # An answer or a secret is no command, and a paste's changes must not push the listings out.
            if exchange.asked is not State.PROMPT or (
                exchange.number > 1 and terminal.rules.commands.classify(command) is not CommandClass.READ
            ):
                return self
            self.earlier_output = session.outputs.pop(command, None)
            self.output = session.outputs[command] = range(terminal.output_line, session.scrollback.next)
            if len(session.outputs) > _MAX_REMEMBERED_COMMANDS:
                del session.outputs[next(iter(session.outputs))]
        return self
