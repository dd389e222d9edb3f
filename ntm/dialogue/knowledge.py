"""What a dialogue has learned about its device."""

from ntm.dialects.permits import Permits
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue import free_text
from ntm.dialogue.exchange import Exchange, Stage
from ntm.dialogue.families import Families
from ntm.dialogue.free_text import FreeText
from ntm.dialogue.habits import Habits
from ntm.dialogue.prompts import Prompts, name_in
from ntm.dialogue.state import State, Status
from ntm.dialogue.whereabouts import Whereabouts


class Knowledge:
    def __init__(self, rules: Rulebook, *, has_logged_in: bool) -> None:
        self.rules, self.has_logged_in = rules, has_logged_in
        self.prompts, self.habits, self._families = Prompts(), Habits(), Families(rules)
        self.whereabouts = Whereabouts()
        self.free_text: FreeText | None = None
        self.coming_name = ""  # a command has given it to the device, whose prompt may show it only after a commit

    def permits(self, latest_text: str) -> Permits:
        return self._families.permits(latest_text)

    def permits_at(self, prompt: str) -> Permits:
        return self._families.permits_at(prompt)

    def note_rest(self, status: Status, exchange: Exchange) -> None:
        """The device certainly stands at a prompt or a question."""
        self.free_text = None
        if status.state is State.PROMPT:
            came_back = exchange.echo.is_label(status.line)
            self._learn_prompt(status.line, exchange, is_proven=came_back and exchange.began_at.guessed)
            if came_back and exchange.echo.has_text:
                self.prompts.prove()  # messages may have hidden that the echo followed it

    def note_free_text(self, readings: list[str]) -> None:
        """`readings` are those of the line that announced it."""
        self.free_text = next(filter(None, (free_text.announced_in(line, self.rules) for line in readings)), None)

    def adopt_guess(self, status: Status, exchange: Exchange, *, is_on_message: bool) -> None:
        """Whoever types at a guess has decided that it is right."""
        if status.state is State.INPUT and not (status.line or self.free_text):
            self.free_text = free_text.begun_by(exchange.line.text, self.rules)
        if status.state is not State.PROMPT:
            return
        is_unechoed = exchange.stage is Stage.ENTERED and exchange.seems_unechoed and not exchange.echo.has_begun
        may_be_late = exchange.is_blind or is_on_message  # the line end was the message's, and the echo is to come
        if is_unechoed and exchange.needs_echo and not may_be_late:
            self.habits.note_missing_echo()
        is_unexplained = name_in(status.line) not in exchange.line.text and not self.is_between_devices
        self._learn_prompt(status.line, exchange, may_count_in_name=is_unexplained)

    def note_echo(self, exchange: Exchange) -> None:
        if exchange.echo.prompt:
            self._learn_prompt(exchange.echo.prompt, exchange, is_proven=True)

    def note_command(self, command: str) -> None:
        self.coming_name = self.rules.name_given_by(command) or self.coming_name
        if self.rules.commands.is_remote_login(command):
            self.leave_device()

    def leave_device(self) -> None:
        self._families.leave_device()

    @property
    def is_between_devices(self) -> bool:
        return self._families.is_between_devices

    def _learn_prompt(
        self, prompt: str, exchange: Exchange, *, is_proven: bool = False, may_count_in_name: bool = False
    ) -> None:
        is_new = prompt.strip() != self.prompts.latest.strip()
        if is_new:
            self.prompts.learn(prompt, may_count_in_name=may_count_in_name)
        if is_proven:
            self.prompts.prove()
        has_arrived = self._families.is_between_devices and not is_proven
        if is_new or has_arrived:
            self.whereabouts.note_prompt(prompt, follows_login=self._families.is_between_devices)
            self._families.note_prompt(prompt, exchange.reply.head + exchange.reply.end)
