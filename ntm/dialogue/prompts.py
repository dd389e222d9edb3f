"""The prompts that one session has shown, and their modes and near variants."""

import re

_MAX_PROMPTS = 64
_CLOCK = re.compile(r"(?:\d{2,4}[-/]\d\d[-/]\d{2,4}[ T])?\b\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AaPp][Mm])?(?![\w:]\w)")
_LEADING_COUNTER = re.compile(rf"\s*(?:[\[(](?:\d+|{_CLOCK.pattern})[\])] ?|(?:\d+|{_CLOCK.pattern}) )(?=[\w<\[])")
_FREE_NUMBER = re.compile(r"(?<![A-Za-z\d])(\d{1,9})(?![A-Za-z\d])")  # the 1 of sw1 is part of a name
_LAST_NUMBER = re.compile(r"(\d{1,9})\D*$")
_MAX_STEP = 9  # a counter may also count lines that ntm did not see end
_NAME = re.compile(r"\s*(?:(?:[A-Z_]+|\([A-Z]\))(?=[<\[]))?(?:[*!] ?)?[<\[(~*]*([^\s#>$%\]:()]*)")
_COUNTER = re.compile(r"(?<=.)\.\d+$")  # some prompts count the commands
_ENDING = re.compile(r"(?:[>#$%]|^\s*[A-Z_()]*\[[^@]*\])\s*$")
_FIRST_ENDING = re.compile(r"[^>#$%]{1,200}[>#$%]|\[[^\]@]{1,200}\]")
_SHORTENED_NAME = 10  # config modes cut a long name, but never to less than this
_MAX_LENGTH = 200


def name_in(prompt: str) -> str:
    """The device's name: sw1 in sw1(config)#, <sw1>, [~sw1] and HRP_A<sw1>."""
    counter = _LEADING_COUNTER.match(prompt)
    found = _NAME.match(prompt, counter.end() if counter else 0)
    return _COUNTER.sub("", found[1]) if found else ""


def has_counted_on(earlier: str, line: str) -> bool:
    """Whether the line differs from an earlier one by no more than a clock, and one number that has grown."""
    earlier, line = earlier.strip(), line.strip()
    if not line or line[-1:] != earlier[-1:] or len(line) > _MAX_LENGTH:
        return False
    old, new = (_FREE_NUMBER.split(_CLOCK.sub("\0", text)) for text in (earlier, line))
    if old[::2] != new[::2]:
        return False
    steps = [int(after) - int(before) for before, after in zip(old[1::2], new[1::2], strict=True) if before != after]
    return len(steps) <= 1 and all(0 < step <= _MAX_STEP for step in steps)


def _is_next_name(earlier: str, name: str) -> bool:
    """As cli10 is after cli9."""
    if not (number := _LAST_NUMBER.search(earlier)):
        return False
    following = str(int(number[1]) + 1).zfill(len(number[1]))
    return name == earlier[: number.start(1)] + following + earlier[number.end(1) :]


def _key(line: str) -> str:
    # Only its trailing blank tells a shell's "# " from a line of configuration.
    return line.strip() if len(line.strip()) > 1 else line


class Prompts:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # by prompt, the latest last
        self._longest_first: tuple[str, ...] = ()
        self._unproven: str | None = None  # the latest, until a command has been echoed at it
        self._name_counts = False  # the latest name has come from the one before it by counting
        self.latest = ""

    def __bool__(self) -> bool:
        return bool(self._names)

    @property
    def latest_is_proven(self) -> bool:
        return bool(self._names) and self._unproven is None

    def learn(self, line: str, *, may_count_in_name: bool = False) -> None:
        """sw2 is another device than sw1, unless nothing but a counter explains the step: `may_count_in_name`."""
        prompt = _key(line)
        if prompt == self.latest:
            return
        has_next_name = self._has_next_name(line)
        is_successor = has_counted_on(self.latest, line) or (self._name_counts and has_next_name)
        is_familiar = is_successor or self.is_known(line) or self.is_variant(line)
        self._name_counts = has_next_name and (self._name_counts or may_count_in_name)
        if is_successor:
            del self._names[self.latest]  # or a long paste would push all other prompts out
        elif self._unproven and not (self.is_variant(line) and is_same_device(name_in(line), name_in(self._unproven))):
            del self._names[self._unproven]  # the device went on by itself, so that was only a pause
        self._unproven = None if is_familiar else prompt
        self._names.pop(prompt, None)
        self._names[prompt], self.latest = name_in(prompt), prompt
        if len(self._names) > _MAX_PROMPTS:
            del self._names[next(iter(self._names))]
        self._longest_first = tuple(sorted(self._names, key=len, reverse=True))

    def prove(self) -> None:
        """The device has echoed a command at the latest prompt."""
        self._unproven = None

    def is_known(self, line: str) -> bool:
        return _key(line) in self._names

    def is_variant(self, line: str) -> bool:
        """Whether this could be a known device in another mode. The caller checks the shape."""
        text = line.strip()
        if len(text) > _MAX_LENGTH or not _ENDING.search(text) or not (name := name_in(line)):
            return False
        if any(prompt.startswith(text) for prompt in self._names):
            return False  # the first part of a known prompt
        if self._name_counts and self._has_next_name(line):
            return True
        return any(is_same_device(name, known) for known in set(self._names.values()) if known)

    def _has_next_name(self, line: str) -> bool:
        return _is_next_name(name_in(self.latest), name_in(line))

    def length_in(self, line: str) -> int:
        """How much of the line is a known prompt; 0 if it starts with none."""
        if line == self.latest:
            return len(line)
        text = line.lstrip()
        if not text.startswith(self._longest_first):
            return 0
        return len(line) - len(text) + len(next(filter(text.startswith, self._longest_first)))

    def mode_length_in(self, line: str) -> int:
        """The same for a mode that has not been seen standing alone."""
        first = _FIRST_ENDING.match(line)
        return first.end() if first and self.is_variant(first[0]) else 0

    def at_end_of(self, line: str) -> str:
        """The known prompt, or the mode of one, in which the line ends."""
        text = line.rstrip()
        if known := next((prompt for prompt in self._longest_first if text.endswith(prompt)), ""):
            return line[len(text) - len(known) :]
        # The latest prompt may have been a wrong guess, so every name counts.
        start = max((text.rfind(name) for name in set(self._names.values()) if name), default=-1)
        if start < 0:
            return ""
        start -= len(text[:start]) - len(text[:start].rstrip("<[~*"))
        return line[start:] if self.is_variant(line[start:]) else ""


def is_same_device(name: str, known: str) -> bool:
    if not known:
        return False
    if name == known or (name.startswith(known) and name[len(known)] in "-_"):
        return True
    return len(name) >= _SHORTENED_NAME and (known.startswith(name) or known.endswith(name))
