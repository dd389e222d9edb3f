"""Masked lines together with what their stand-ins hide. It is for comparing and sealing, and is never shown whole."""

from dataclasses import dataclass, field

from ntm.masking.vault import REDACTED, TOKEN


@dataclass(frozen=True)
class MaskedText:
    text: str
    hidden: list[str] = field(repr=False)  # one for each stand-in; the stand-in itself where its value is not known

    @classmethod
    def with_unknown_values(cls, text: str) -> "MaskedText":
        return cls(text, [found[0] for found in TOKEN.finditer(text)])

    @property
    def is_whole(self) -> bool:
        return not any(map(TOKEN.fullmatch, self.hidden))

    def without_numbers(self) -> str:
        """A number means another value in another server."""
        return TOKEN.sub(REDACTED, self.text) if self.hidden else self.text

    def verbatim(self) -> str:
        values = iter(self.hidden)
        return TOKEN.sub(lambda _: next(values), self.text)

    def comparable(self, numbers: dict[str, int]) -> str:
        """Equal values get equal stand-ins, whatever they were shown as. Both sides share `numbers`."""
        if not self.hidden:
            return self.text
        values = iter(self.hidden)
        return TOKEN.sub(lambda _: f"<secret:{numbers.setdefault(next(values), len(numbers))}>", self.text)
