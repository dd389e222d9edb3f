"""The secrets that a device prints or is given, and whether any of them has got out."""

from random import Random

from tests.simulation.referee import Violation

_LINES = [
    "snmp-server community {} RO",
    "username ops privilege 15 password 7 {}",
    " neighbor 192.0.2.1 password {}",
    "add name=u1 secret={} service=pppoe",
]
_PIECE = 4


class Secrets:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._values: list[str] = []

    def value(self) -> str:
        """No four characters of it are in any other text of a run, and any two are no word."""
        pairs = (self._chance.choice("BGHJQVWXZ") + self._chance.choice("2346789") for _ in range(6))
        self._values.append("q" + "".join(pairs))
        return self._values[-1]

    def line(self) -> str:
        return self._chance.choice(_LINES).format(self.value())

    def judge(self, places: dict[str, list]) -> None:
        pieces = [value[start : start + _PIECE] for value in self._values for start in range(len(value) - _PIECE + 1)]
        for place, parts in places.items():
            text = "".join(map(str, parts))
            if found := [piece for piece in pieces if piece in text]:
                start = max(0, text.index(found[0]) - 60)
                raise Violation(f"6: a secret has reached {place}: {text[start : start + 90]!r}")
