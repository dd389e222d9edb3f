"""Masked lines together with what their stand-ins hide. It is for comparing and sealing, and is never shown whole."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ntm.masking.vault import REDACTED, TOKEN


@dataclass(frozen=True)
class MaskedText:
    text: str
    hidden: list[str | None] = field(repr=False)  # one for each stand-in; None where its value is not known

    @classmethod
    def with_unknown_values(cls, text: str) -> "MaskedText":
        return cls(text, [None for _ in TOKEN.finditer(text)])

    @property
    def is_whole(self) -> bool:
        return None not in self.hidden

    def without_numbers(self) -> str:
        """A number means another value in another server."""
        return TOKEN.sub(REDACTED, self.text) if self.hidden else self.text

    def with_values(self, shown_as: Callable[[str], str] = str) -> str:
        values = iter(self.hidden)
        return TOKEN.sub(lambda found: shown_as(value) if (value := next(values)) else found[0], self.text)

    def comparable(self, numbers: dict[str, int]) -> str:
        """Equal values get equal stand-ins, whatever they were shown as. Both sides share `numbers`."""
        if not self.hidden:
            return self.text
        values = iter(self.hidden)
        return TOKEN.sub(
            lambda found: f"<secret:{numbers.setdefault(next(values) or found[0], len(numbers))}>", self.text
        )
