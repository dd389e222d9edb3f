"""What is known to be secret for one client: stored values that were looked up, and values that devices printed."""

import itertools
import re
from collections import deque
from collections.abc import Iterator

from ntm.masking.known_values import KnownValues

REDACTED = "<redacted>"
# Inside the masker, a stand-in may carry a mark (marks.py). It starts with a NUL, which no device can print.
TOKEN = re.compile(r"<redacted(?:\x00[\d,]*)?>|<secret:(\d{1,12})\x00?>")
_MAX_PRINTED_CHARACTERS = 8 << 20
_ENTRY_COST = 100


def is_plain_word(value: str) -> bool:
    """Blanking `admin` or `1234` everywhere would spoil the text, and so give the secret away."""
    if len(value) > 8:
        return False
    return len(value) < 5 or value.isdigit() or (value.isalpha() and value[1:].islower())


class Vault:
    def __init__(self, numbers: Iterator[int] | None = None) -> None:
        """Vaults between which a session may pass share their `numbers`, so that none means two values."""
        self._numbers = numbers or itertools.count(1)
        self._stored: set[str] = set()
        self.distinctive: tuple[str, ...] = ()  # the stored values that are hidden everywhere
        self._printed: dict[str, int] = {}  # with its number
        self._hosts: dict[str, dict[str, None]] = {}  # by value; unlike a set, the garbage collector passes these over
        self._values: dict[int, str] = {}
        self._by_host: dict[str, KnownValues] = {}
        self._by_age: deque[int] = deque()
        self._size = 0

    def add_stored(self, value: str) -> None:
        value = value.strip()  # rendering drops trailing blanks
        if value and value not in self._stored:
            self._stored.add(value)
            if not is_plain_word(value):
                self.distinctive = (*self.distinctive, value)

    def is_stored(self, value: str) -> bool:
        return value in self._stored

    def is_known(self, value: str) -> bool:
        return value in self._stored or value in self._printed or bool(TOKEN.fullmatch(value))

    def token(self, value: str, printed_by: str | None, *, is_sure: bool = True) -> str:
        """The stand-in for a value found in a secret's place. Equal values get equal numbers.

        Only a value that `is_sure` to be a secret is then masked wherever that host prints it.
        """
        if value.startswith("<") and TOKEN.fullmatch(value):
            return value
        if value in self._stored or "<redacted" in value or "\0" in value:
            return REDACTED
        number = self._printed.get(value) or self._remember(value, next(self._numbers))
        if printed_by:
            self._hosts[value][printed_by] = None
            if is_sure and not is_plain_word(value):
                self._known_values(printed_by).add(value)
        return f"<secret:{number}>"

    def printed_by(self, host: str) -> KnownValues | None:
        """The values that stay masked wherever this host prints them."""
        return self._by_host.get(host)

    def reveal(self, number: int, host: str) -> str | None:
        """The value behind a number, but only for a host that printed it."""
        value = self._values.get(number, "")
        return value if host in self._hosts.get(value, ()) else None

    def absorb(self, other: "Vault", host: str) -> None:
        """Takes what a session with this host needs of its earlier vault. The numbers that it has shown still work."""
        for stored in other._stored:
            self.add_stored(stored)
        for number in other._values:
            if value := other.reveal(number, host):
                if not (number in self._values and value in self._printed):
                    self._remember(value, number)
                self._hosts[value][host] = None
        for value in other.printed_by(host) or ():
            self._known_values(host).add(value)

    def _known_values(self, host: str) -> KnownValues:
        if host not in self._by_host:
            self._by_host[host] = KnownValues()
        return self._by_host[host]

    def _remember(self, value: str, number: int) -> int:
        self._size += len(value) + _ENTRY_COST
        while self._size > _MAX_PRINTED_CHARACTERS:
            self._forget_oldest()
        self._values[number] = value
        self._by_age.append(number)
        self._hosts.setdefault(value, {})
        return self._printed.setdefault(value, number)

    def _forget_oldest(self) -> None:
        """Numbers are never reused, so a forgotten one is refused and cannot mean something else."""
        value = self._values.pop(self._by_age.popleft())
        self._size -= len(value) + _ENTRY_COST
        self._printed.pop(value, None)  # gone already, if it had two numbers
        for host in self._hosts.pop(value, {}).keys() & self._by_host.keys():
            self._by_host[host].discard(value)
            if not self._by_host[host]:
                del self._by_host[host]
