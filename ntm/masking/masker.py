"""Removes secrets from one session's text, before anything stores or shows it."""

from collections.abc import Sequence

from ntm.dialects.schema import Mask
from ntm.keys import CONTROL
from ntm.masking import redaction
from ntm.masking.rules import MaskRules, Span, ends_section
from ntm.masking.vault import REDACTED, Vault

_MAX_WRAPPED_LINES = 64


class Masker:
    def __init__(self, rules: MaskRules, vault: Vault, host: str, *, device_secrets: bool = True) -> None:
        self._rules, self._vault, self._host = rules, vault, host
        self._device_secrets = device_secrets
        self._just_typed: tuple[str, ...] = ()  # hidden even if plain words, while their echo is due
        self._doubtful = ""  # finished lines that may end in the first part of a stored secret
        self._wrapped: list[tuple[str, int]] = []  # lines that go on in the next, and where their text ends
        self._section: Mask | None = None
        self._section_lines = 0

    @property
    def waiting_lines(self) -> int:
        return self._doubtful.count("\n") + len(self._wrapped)

    def expect_echo_of(self, values: list[str]) -> None:
        self._just_typed += tuple(values)

    def end_echo(self) -> None:
        self._just_typed = ()

    def secrets_in(self, line: str) -> list[str]:
        return [line[start:end] for start, end in self._rules.spans_alone(line)]

    def is_secret_place(self, before: str, stand_in: str, after: str = "") -> bool:
        line = before + stand_in + after
        spans = [] if CONTROL.search(line) else self._rules.spans_alone(line)
        return (len(before), len(before) + len(stand_in)) in spans

    def push(self, lines: str) -> str:
        """Takes finished lines. Returns them masked, less any that the next line must settle."""
        if not lines:
            return ""
        values = self._values()
        lines, self._doubtful = redaction.redact(self._doubtful + lines, values), ""
        if (start := redaction.wrapped_start(lines, values)) is not None:
            start = lines.rfind("\n", 0, start) + 1
            lines, self._doubtful = lines[:start], lines[start:]
        return self._mask_lines(lines)

    def release(self) -> str:
        """Returns the waiting lines, now that the device has shown that nothing continues them."""
        lines, self._doubtful = self._mask_lines(self._doubtful), ""
        if self._wrapped:
            lines += self._mask_line(self._wrapped.pop()[0], may_wrap=False)
        return lines

    def end_section(self) -> None:
        self._section = None

    def finish(self, line: str) -> str:
        """The end of the stream. A secret that it cut short stays hidden."""
        values = self._values()
        lines = redaction.redact(self._doubtful + (line and line + "\n"), values)
        self._doubtful = ""
        if (start := redaction.wrapped_start(lines, values)) is not None:
            lines = lines[:start] + REDACTED + "\n"
        return self._mask_lines(lines) + self.release()

    def unfinished(self, line: str) -> str:
        """As much of the next line as is safe to show yet."""
        if self._wrapped:
            line = self._wrapped[0][0][: self._wrapped[0][1]]
        elif self._doubtful:
            line = self._doubtful[: redaction.wrapped_start(self._doubtful, self._values())].split("\n")[0]
        values = self._values()
        line = redaction.redact(line, values)
        line = line[: redaction.unfinished_start(line, values)]
        spans = self._rules.spans(line, self._rules.rules_for(line), self._section)
        for index, (start, end) in enumerate(spans):
            # Numbering a value that may yet grow would name a secret that does not exist.
            if end == len(line) or not self._vault.is_known(line[start:end]):
                return self._replace(line[:start], spans[:index])
        return self._replace(line, spans)

    def text(self, line: str) -> str:
        """Masks a complete line that is not part of the stream: input, a prompt, a row of the screen."""
        line = self._redacted_as_taken(line)
        return self._replace(line, self._rules.spans_alone(line))

    def record(self, line: str, *, pending: bool = False) -> str:
        """Masks input for the audit, which holds no secret even when replies may.

        The secret of a `pending` line may be incomplete, so it gets no number.
        """
        line = self._redacted_as_taken(line)
        for start, end in reversed(self._rules.spans_alone(line)):
            line = line[:start] + (REDACTED if pending else self._vault.token(line[start:end], None)) + line[end:]
        return line

    def holds_secret(self, lines: str) -> bool:
        if redaction.redact(lines, self._values()) != lines:
            return True
        starts = self._rules.lines_to_check(lines)
        return any(self._rules.spans_alone(lines[start : lines.index("\n", start)]) for start in starts)

    def _redacted_as_taken(self, line: str) -> str:
        """A device answers a ? with help and leaves it out, which can put a word in a secret's place."""
        line = redaction.redact(line, self._vault.distinctive)  # first, since a stored secret may hold a ?
        if "?" not in line:
            return line
        taken = redaction.redact(line.replace("?", ""), self._vault.distinctive)
        return taken if len(self._rules.spans_alone(taken)) > len(self._rules.spans_alone(line)) else line

    def _values(self) -> tuple[str, ...]:
        return self._vault.distinctive + self._just_typed

    def _mask_lines(self, lines: str) -> str:
        pieces, done, starts = [], 0, self._rules.lines_to_check(lines)
        if not (starts or self._wrapped or self._section):
            return lines
        for start in [*starts, len(lines)]:
            while done <= start and done < len(lines):
                if not (self._wrapped or self._section):
                    pieces.append(lines[done:start])
                    done = start
                    if done == len(lines):
                        break
                end = lines.index("\n", done)
                pieces.append(self._mask_line(lines[done:end]))
                done = end + 1
        return "".join(pieces)

    def _mask_line(self, line: str, *, may_wrap: bool = True) -> str:
        joined, jumps = self._join(line)
        rules = self._rules.rules_for(joined)
        if may_wrap and len(self._wrapped) < _MAX_WRAPPED_LINES:
            point = rules.wrap_point(joined)
            if point is not None:
                self._wrapped.append((line, max(0, len(line) - (len(joined) - point))))
                return ""
        if self._section and (self._section_lines == 0 or ends_section(joined, self._section)):
            self._section = None
        self._section_lines -= 1
        spans = self._rules.spans(joined, rules, self._section)
        if rule := rules.heading(joined):
            self._section, self._section_lines = rule, rule.lines
        shown = "\n".join([*(text for text, _ in self._wrapped), line])
        self._wrapped = []
        for start, end in reversed(self._hidden(joined, spans)):
            token = self._vault.token(joined[start:end], self._host)
            start += sum(skipped for at, skipped in jumps if at <= start)
            end += sum(skipped for at, skipped in jumps if at < end)
            shown = shown[:start] + token + shown[end:]
        return shown + "\n"

    def _join(self, line: str) -> tuple[str, list[tuple[int, int]]]:
        """The line that the device wrapped, and where the joining left out how many characters."""
        if not self._wrapped:
            return line, []
        joined, jumps, skipped = "", [], 0
        for index, (text, end) in enumerate([*self._wrapped, (line, len(line))]):
            indent = min(end, len(text) - len(text.lstrip())) if index else 0
            jumps.append((len(joined), skipped + indent))
            joined += text[indent:end]
            skipped = len(text) - end + 1
        return joined, jumps

    def _hidden(self, line: str, spans: Sequence[Span]) -> Sequence[Span]:
        if self._device_secrets:
            for start, end in spans:
                self._vault.token(line[start:end], None)  # so that numbers rise from left to right
            return spans
        return [(start, end) for start, end in spans if self._vault.is_stored(line[start:end])]

    def _replace(self, line: str, spans: Sequence[Span]) -> str:
        for start, end in reversed(self._hidden(line, spans)):
            line = line[:start] + self._vault.token(line[start:end], None) + line[end:]
        return line
