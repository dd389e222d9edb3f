"""Which families the device at the present prompt can belong to."""

from ntm.dialects.permits import Permits
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.prompts import is_same_device, name_in

_MAX_DEVICES = 64


class Families:
    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        self._by_name: dict[str, frozenset[str]] = {}  # so that they hold through hops and back
        self._present: frozenset[str] | None = None
        self._in_config = False

    def note_prompt(self, prompt: str, greeting: str) -> None:
        """`greeting` is the text that led to it. Each further mode of a device narrows its families."""
        known = self._known_name(prompt)
        self._present, self._in_config = self._families_at(prompt, greeting), bool(self._rules.config_mode_in(prompt))
        if name := known or name_in(prompt):
            self._by_name.pop(name, None)
            self._by_name[name] = self._present
        if len(self._by_name) > _MAX_DEVICES:
            del self._by_name[next(iter(self._by_name))]

    def permits(self, greeting: str) -> Permits:
        """Until a device has shown its prompt, only its greeting can tell."""
        if self._present is None:
            return self._rules.permits(self._rules.families_of("", greeting))
        return self._rules.permits(self._present, self._in_config)

    def permits_at(self, prompt: str) -> Permits:
        return self._rules.permits(self._families_at(prompt, ""), bool(self._rules.config_mode_in(prompt)))

    @property
    def is_between_devices(self) -> bool:
        return self._present is None

    def leave_device(self) -> None:
        """A hop has begun, so what comes before the next prompt may be another device's."""
        self._present = None

    def _known_name(self, prompt: str) -> str | None:
        name = name_in(prompt)
        return next((known for known in self._by_name if is_same_device(name, known)), None) if name else None

    def _families_at(self, prompt: str, greeting: str) -> frozenset[str]:
        known = self._known_name(prompt)
        narrowed = self._rules.families_with(prompt, self._by_name[known]) if known else None
        return narrowed or self._rules.families_of(prompt, greeting)
