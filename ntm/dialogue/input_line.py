"""What has been typed on one line, as far as that can be told without the device."""

from dataclasses import dataclass, replace

from ntm import keys


@dataclass(frozen=True, slots=True)
class InputLine:
    text: str = ""
    display: str = ""  # the same, with stand-ins for the secrets that ntm put in
    is_edited: bool = False  # keys were sent whose effect only the device knows
    may_hold_more: bool = False  # one of them may have added text: completion, or history
    uncleared: "InputLine | None" = None  # what stands before it, if the device ignored the key that clears a line

    @property
    def is_empty(self) -> bool:
        return not self.text and not self.may_hold_more

    @property
    def has_secret(self) -> bool:
        return self.display != self.text

    def with_typed(self, typed: str, display: str | None = None) -> "InputLine":
        if not keys.CONTROL.search(typed):
            shown = typed if display is None else display
            return InputLine(
                self.text + typed, self.display + shown, self.is_edited, self.may_hold_more, self.uncleared
            )
        if typed in keys.CLEARS_LINE:
            return InputLine(is_edited=True, uncleared=self._with_uncleared())
        if typed in keys.ERASES:
            return replace(self, text=self.text[:-1], display=self.display[:-1], is_edited=True)
        printable = "" if typed.startswith("\x1b") else keys.CONTROL.sub("", typed)
        adds_text = any(key in typed for key in keys.ADDS_TEXT)
        shown = printable if display is None else display
        may_hold_more = self.may_hold_more or adds_text
        return InputLine(self.text + printable, self.display + shown, True, may_hold_more, self.uncleared)

    def without_help_key(self) -> "InputLine":
        return replace(self, text=self.text.removesuffix("?"), display=self.display.removesuffix("?"))

    def cut_short(self, count: int) -> "InputLine":
        kept = max(0, len(self.text) - count)
        display = self.display if self.has_secret else self.text[:kept]
        return replace(self, text=self.text[:kept], display=display, is_edited=True)

    def unseen_readings(self) -> list[str] | None:
        """What the line may hold while the device shows none of it; None if that could be anything."""
        whole = self._with_uncleared()
        return None if whole.may_hold_more else [self.text, whole.text]

    def _with_uncleared(self) -> "InputLine":
        if not self.uncleared:
            return self
        may_hold_more = self.may_hold_more or self.uncleared.may_hold_more
        return InputLine(self.uncleared.text + self.text, may_hold_more=may_hold_more)
