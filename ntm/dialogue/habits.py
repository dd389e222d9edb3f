"""What a device's editor has been seen to do."""


class Habits:
    def __init__(self) -> None:
        self.repaints_input = False  # below a message, it draws the typed text again
        self.copies_echo: bool | None = None  # after Enter, it draws the whole line a second time
        self.flashes_prompt = False  # after Enter, it draws the prompt, and erases that before the reply
        self.has_echoed = False
        self._unechoed_lines = 0  # in a row

    @property
    def never_echoes(self) -> bool:
        return self._unechoed_lines > (1 if self.has_echoed else 0)

    def note_echo(self) -> None:
        self.has_echoed, self._unechoed_lines = True, 0

    def note_missing_echo(self) -> None:
        self._unechoed_lines += 1

    def note_repaint(self) -> None:
        self.repaints_input = True

    def note_flash(self) -> None:
        self.flashes_prompt = True

    def note_copy(self, *, was_drawn: bool) -> None:
        self.copies_echo = bool(was_drawn or self.copies_echo)
