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
        self._untold: Progress | None = None  # the latest write, until a reply has told of it

    @property
    def cut_short(self) -> Progress | None:
        return self._untold if self._untold and self._untold.is_notable else None

    def note_progress(self, progress: Progress) -> None:
        if progress.sent:
            self._untold = progress

    def note_told(self, order_number: int) -> Progress | None:
        """Returns what the reply tells of."""
        if not (self._untold and self._untold.order_number == order_number):
            return None
        told, self._untold = self._untold, None
        return told

    def note_reply_lost(self, told: Progress | None) -> None:
        self._untold = self._untold or told

    def note_cancelled(self, order: Write, unsaved: str | None) -> None:
        if self._untold and self._untold.order_number == order.called_at:
            self._untold = self._untold._replace(unsaved=unsaved)
        elif not self.cut_short:  # or this one was only queued behind it
            self._untold = Progress.of(order, 0)._replace(unsaved=unsaved)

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
