"""One session's entries in the audit, and its transcript."""

import logging

from ntm.audit import Actor
from ntm.connect.route import Route
from ntm.errors import NtmError
from ntm.sessions.approval import Approval
from ntm.sessions.output.transcript import Transcript


class Record:
    def __init__(self, session_id: str, route: Route, approval: Approval) -> None:
        self._session_id, self._route, self._host = session_id, route, route.target.name
        self._own_keys: set[str] = set()  # the kinds that ntm has sent since anybody else typed
        self._open_line: tuple[Actor, bool] | None = None  # who sent it, and whether it is a read
        self._withheld: tuple[str, int] | None = None
        self.transcript: Transcript | None = None
        self.begin("open", "started", approval)

    def begin(self, event: str, outcome: str, approval: Approval) -> None:
        """From here on it goes where this approval's policy says. A transcript that has begun goes on."""
        route, runtime, request = self._route, approval.policy.runtime, approval.request
        terms = {
            "route": str(route),
            "name": route.name,
            "read_only": approval.is_read_only,
            "warnings": route.warnings,
        }
        approval.audit.record(event, outcome, self._session_id, self._host, approval.actor, **terms)
        if runtime.transcripts_enabled and not self.transcript:
            self.transcript = Transcript(runtime.output_dir, self._session_id, request.columns, request.rows)
        self._audit = approval.audit

    def add(self, event: str, outcome: str, actor: Actor, **details: object) -> None:
        self._audit.record(event, outcome, self._session_id, self._host, actor, **details)

    def add_if_possible(self, event: str, outcome: str, actor: Actor, **details: object) -> None:
        """For what must happen even if it cannot be recorded: hanging up, refusing."""
        try:
            self.add(event, outcome, actor, **details)
        except NtmError as error:
            logging.error("%s", error.message)

    def add_input(self, event: str | None, actor: Actor, details: dict[str, object]) -> None:
        """With no `event`, another record covers this input."""
        if event:
            self.add(event, "sent", actor, **details)
        if "class" in details:
            self._open_line = actor, details["class"] == "read"
        self._own_keys.clear()

    @property
    def awaits_result(self) -> bool:
        return self._open_line is not None

    def add_result(self, outcome: str, *, is_followed: bool = False) -> None:
        """What became of the latest line. Success goes without saying for a read, and in mid-paste."""
        line, self._open_line = self._open_line, None
        if line and not (outcome == "ok" and (line[1] or is_followed)):
            self.add_if_possible("result", outcome, line[0])

    def withhold(self, data: str, line_number: int) -> None:
        """The record of this line has left its text out, which may be a password until the device echoes it."""
        self._withheld = data, line_number

    def note_echo(self, line_number: int) -> None:
        if self._withheld and self._withheld[1] == line_number:
            self.add_if_possible("echo", "ok", "model", data=self._withheld[0])
        self._withheld = None

    @property
    def awaits_echo(self) -> bool:
        return self._withheld is not None

    def add_own_key(self, event: str) -> None:
        """Once for each command, so that a device cannot flood the audit."""
        if event not in self._own_keys:
            self.add(event, "sent", "ntm")
            self._own_keys.add(event)

    def transcribe_input(self, text: str) -> None:
        if self.transcript and text:
            self.transcript.add("i", text)

    def transcribe_output(self, text: str) -> None:
        if self.transcript and text:
            self.transcript.add("o", text)

    def transcribe_size(self, columns: int, rows: int) -> None:
        if self.transcript:
            self.transcript.add("r", f"{columns}x{rows}")

    def close(self, reason: str, actor: Actor) -> None:
        self.add_if_possible("close", reason, actor)
        if self.transcript:
            self.transcript.close()
