"""One line of input and what the device has said since: the echo first, then the output."""

from dataclasses import dataclass, field

from ntm import keys
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.state import State

_KEPT = 4096  # characters of the start and of the end of the output
CLUE = 6  # how much of the input identifies an echo that scrolled or wrapped


def squeezed(text: str) -> str:
    # Devices add, drop and complete blanks while they echo.
    return "".join(text.lower().split())


@dataclass(slots=True)
class Exchange:
    asked: State = State.RUNNING  # the state in which typing began
    base: str = ""  # the prompt or question that stood on the line then
    text: str = ""  # the printable input
    display: str = ""  # the same, with stand-ins for the secrets that ntm put in
    edited: bool = False  # keys were sent whose effect only the device knows
    entered: bool = True
    heard: bool = False  # anything at all has come since the last input
    new_lines: int = 0  # since the last input
    echoed: bool = True
    copied: bool = False  # the device painted the finished line a second time
    interrupted: bool = False  # a log message came before the end of the echo
    cut_by_help: bool = False  # the device took a ? in mid-line for a request for help
    passed_prompt: bool = False  # the prompt stands alone on a line of the output
    finished: bool = False
    reported: bool = False  # a call has told how it ended
    number: int = 1  # its place in a paste
    stand_in: str | None = None  # shown in place of an echo that holds a secret
    overwrites_before: int = 0
    head: str = ""
    end: str = ""
    _echo: str = field(default="", repr=False)
    _unechoed: str = ""

    def add(self, typed: str, stand_in: str | None) -> None:
        if keys.CONTROL.search(typed):
            self.edited = True
            if typed in ("\b", "\x7f", keys.CLEAR_LINE):
                kept = 0 if typed == keys.CLEAR_LINE else -1
                self.text, self.display = self.text[:kept], self.display[:kept]
            typed = "" if typed.startswith("\x1b") else keys.CONTROL.sub("", typed)
        self.text += typed
        self.display += typed if stand_in is None else stand_in

    def split_echo(self, lines: str, rules: Rulebook) -> tuple[str, str]:
        """Parts finished lines into those up to the end of the echo, and the output."""
        self.new_lines += min(2, lines.count("\n", 0, _KEPT)) or 1
        before, start = [], 0
        while start < min(len(lines), _KEPT) and (not self.echoed or self._echo):
            end = lines.index("\n", start)
            line = lines[start:end]
            if not self.echoed:
                if not self._is_echo(line, rules):
                    self._keep(line + "\n")
                    before.append(line)
                else:
                    before.append(self._take_echo(line, rules))
            elif self._unechoed and line and self._unechoed.startswith(squeezed(line)):
                self._unechoed = self._unechoed[len(squeezed(line)) :]
                if self.stand_in is None:
                    before.append(line)
            elif self._unechoed and (not line or rules.is_log(line) or line == self.base.rstrip()):
                self.interrupted |= bool(line)
                self._keep(line + "\n")
                before.append(line)
            elif self._unechoed and self.interrupted and self.shows_input(line):
                before.append(self._take_echo(line, rules))  # painted anew below the message
            elif self.base and self.text and line == self._echo:
                self.copied = True
            else:
                self._echo = self._unechoed = ""
                break
            start = end + 1
        output = lines[start:]
        self._keep(output)
        if self.asked is State.PROMPT and len(prompt := self.base.strip()) > 1 and prompt[-1] in output:
            self.passed_prompt |= f"\n{prompt}\n" in f"\n{output}"
        return "".join(f"{line}\n" for line in before), output

    @property
    def is_pending(self) -> bool:
        """Typing has begun on the line, and neither Enter nor a new prompt has ended it."""
        return not (self.entered or self.finished)

    @property
    def awaits_echo(self) -> bool:
        return not self.echoed or bool(self._unechoed)

    def shows_input(self, line: str) -> bool:
        return bool(self.text.strip()) and squeezed(line).endswith(squeezed(self.text.rstrip("?"))[-CLUE:])

    def output_lines(self) -> list[str]:
        """The last lines that are not blank."""
        return [line for line in self.end.split("\n")[len(self.end) == _KEPT :] if line.strip()]

    def _keep(self, output: str) -> None:
        if len(self.head) < _KEPT:
            self.head += output[:_KEPT]
        self.end = (self.end + output[-_KEPT:])[-_KEPT:]

    def _is_echo(self, line: str, rules: Rulebook) -> bool:
        base, typed = self.base.rstrip(), squeezed(self.text)
        at_base = line.startswith(base)
        rest = line[len(base) :] if at_base else line
        if self.asked is State.SECRET or (not typed and not self.edited):
            return not rules.is_log(rest)
        if typed and (typed[-CLUE:] in squeezed(rest) or typed[:CLUE] in squeezed(rest)):
            return not rules.is_log(rest) or squeezed(rest).endswith(typed)
        if self.asked is State.QUESTION or self.edited:
            return not rules.is_log(rest)
        return at_base and bool(base and rest) and not rules.is_log(rest)

    def _take_echo(self, line: str, rules: Rulebook) -> str:
        self.echoed, self._echo = True, line or " "
        self.head = self.end = ""
        rest = line.removeprefix(self.base.rstrip())
        before_log = rules.before_log(rest)
        typed, seen = squeezed(self.text), squeezed(before_log or rest)
        self._unechoed = typed[len(seen) :] if seen and typed.startswith(seen) else ""
        self.interrupted = bool(self._unechoed and before_log)
        self.cut_by_help = bool(self._unechoed) and seen.endswith("?")
        return line if self.stand_in is None else self.base + self.stand_in
