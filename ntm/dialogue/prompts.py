"""The prompts that one session has shown, and their modes and near variants."""

import re

_MAX_PROMPTS = 64
_NAME = re.compile(r"\s*(?:[A-Z_]+(?=[<\[]))?(?:[*!] ?)?[<\[(~*]*([^\s#>$%\]:()]*)")
_COUNTER = re.compile(r"(?<=.)\.\d+$")  # some prompts count the commands
_ENDING = re.compile(r"(?:[>#$%]|^\s*(?:[A-Z_]+)?\[[^@]*\])\s*$")
_SHORTENED_NAME = 10  # config modes cut a long name, but never to less than this


def name_in(prompt: str) -> str:
    """The device's name: sw1 in sw1(config)#, <sw1>, [~sw1] and HRP_A<sw1>."""
    found = _NAME.match(prompt)
    return _COUNTER.sub("", found[1]) if found else ""


def _key(line: str) -> str:
    # Only its trailing blank tells a shell's "# " from a line of configuration.
    return line.strip() if len(line.strip()) > 1 else line


class Prompts:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # by prompt, the latest last
        self._unproven: str | None = None  # the latest, until a command has run at it
        self._doubted = False

    def __bool__(self) -> bool:
        return bool(self._names)

    @property
    def latest(self) -> str:
        return next(reversed(self._names), "")

    def learn(self, line: str, *, doubted: bool) -> None:
        prompt = _key(line)
        if self._unproven and self._unproven != prompt:
            self._names.pop(self._unproven, None)  # output went on by itself, so that was only a pause
            self._unproven = None
        if not (self.is_known(line) or self.is_variant(line)):
            self._unproven, self._doubted = prompt, doubted
        self._names.pop(prompt, None)
        self._names[prompt] = name_in(prompt)
        if len(self._names) > _MAX_PROMPTS:
            del self._names[next(iter(self._names))]

    def prove(self) -> None:
        """The device has echoed a command at the latest prompt."""
        self._unproven = None

    def is_trusted(self, line: str) -> bool:
        """Known, and not merely a line on which the output paused where no new prompt was expected."""
        return self.is_known(line) and not (self._doubted and _key(line) == self._unproven)

    def is_known(self, line: str) -> bool:
        return _key(line) in self._names

    def is_variant(self, line: str) -> bool:
        """Whether this could be a known device in another mode. The caller checks the shape."""
        name, text = name_in(line), line.strip()
        if not name or not _ENDING.search(text):
            return False
        if any(prompt.startswith(text) for prompt in self._names):
            return False  # the first part of a known prompt
        for known in set(self._names.values()) - {""}:
            if name == known or (name.startswith(known) and name[len(known)] in "-_"):
                return True
            if len(name) >= _SHORTENED_NAME and (known.startswith(name) or known.endswith(name)):
                return True
        return False

    def length_in(self, line: str) -> int:
        """How much of the line is a known prompt; 0 if it starts with none."""
        text = line.lstrip()
        length = max((len(prompt) for prompt in self._names if text.startswith(prompt)), default=0)
        return length and length + len(line) - len(text)
