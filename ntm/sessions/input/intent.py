"""What the model has meant by its latest input, which decides how the next is judged."""

from ntm.dialects.commands import CommandClass
from ntm.sessions.input.progress import Progress
from ntm.sessions.input.write_order import Write


class Intent:
    def __init__(self) -> None:
        self.command, self.command_class = "", CommandClass.CHANGE  # what a question belongs to
        self._composed_at: int | None = None  # these count the session's inputs
        self._approved_at: int | None = None
        self._prompt_before_takeover = ""
        self._progress: Progress | None = None
        self.cut_short: Progress | None = None  # the latest write, if no reply has told how far it got

    def note_progress(self, order: Write, sent: int) -> None:
        if sent:
            self._progress, self.cut_short = Progress.of(order, sent), None

    def note_cancelled(self, order: Write) -> None:
        progress = self._progress
        if not (progress and progress.called_at == order.called_at):
            progress = Progress.of(order, 0)
        is_queued_behind_another = self.cut_short and not progress.sent
        if progress.unsent and not is_queued_behind_another:
            self.cut_short = progress

    def note_takeover(self, prompt: str) -> None:
        self._prompt_before_takeover = self._prompt_before_takeover or prompt

    def take_prompt_before_takeover(self) -> str:
        """Where the model believes the device to be, if the operator has had the keyboard since it last wrote."""
        prompt, self._prompt_before_takeover = self._prompt_before_takeover, ""
        return prompt

    def note_command(self, command: str, kind: CommandClass) -> None:
        self.command, self.command_class = command, kind

    def note_composing(self, inputs: int, *, approved: bool) -> None:
        """The model has left text on the line on purpose."""
        self._composed_at, self._approved_at = inputs, inputs if approved else None

    def is_composing(self, inputs: int) -> bool:
        return self._composed_at == inputs

    def has_approval(self, inputs: int) -> bool:
        return self._approved_at == inputs
