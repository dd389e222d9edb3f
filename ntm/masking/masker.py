"""Removes secrets from one session's text, before anything stores or shows it."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import partial

from ntm.keys import CONTROL
from ntm.masking import redaction
from ntm.masking.contexts import Contexts
from ntm.masking.cuts import Cuts, odd_words
from ntm.masking.looks import Look, look_of
from ntm.masking.marks import Marks
from ntm.masking.rules import NO_RULES, MaskRules
from ntm.masking.spans import Span, merged
from ntm.masking.vault import REDACTED, Vault, is_plain_word
from ntm.masking.wraps import WrappedLines

_MAX_OWN_SECRETS = 32
_MAX_FINDS = 1024
_ORIGIN = re.compile(r"\s*[\w-]+: ?")  # a message may start with its host's name, which a label can pass for


class Source(Enum):
    """Of an unfinished line."""

    OUTPUT = auto()
    MESSAGE = auto()
    TYPING = auto()  # whoever types must see the line, so it is held back only from where a secret is sure to be


class Masker:
    def __init__(self, rules: MaskRules, vault: Vault, host: str, *, device_secrets: bool = True) -> None:
        self._rules, self._vault, self._host = rules, vault, host
        self._device_secrets = device_secrets
        self._own: tuple[str, ...] = ()  # typed as secrets in this session, and hidden in it alone
        self._just_typed: tuple[str, ...] = ()  # hidden even if plain words, while their echo is due
        self._doubtful = ""  # finished lines that may end in the first part of a stored secret
        self._wrapped, self._contexts, self._cuts = WrappedLines(), Contexts(rules), Cuts()
        self.marks = Marks()  # all finished lines pass through `taken_out` last
        self._finds: deque[tuple[str, str]] = deque(maxlen=_MAX_FINDS)

    @property
    def rules(self) -> MaskRules:
        return self._rules

    @property
    def stored_values(self) -> tuple[str, ...]:
        """Those that are hidden wherever they stand."""
        return self._lasting_values()

    @property
    def waiting_lines(self) -> int:
        return self._doubtful.count("\n") + len(self._wrapped)

    @property
    def masks_device_secrets(self) -> bool:
        return self._device_secrets

    def use_vault(self, vault: Vault) -> None:
        self._vault = vault

    def add_typed(self, text: str) -> None:
        """It went to a secret prompt from no store, and may be a command that was typed in the wrong place."""
        text = text.strip()
        if " " not in text and look_of(text) is Look.RANDOM:
            self._vault.add_stored(text)
        elif text not in self._own:
            self._own = (*self._own[1 - _MAX_OWN_SECRETS :], text)

    def add_set(self, values: Iterable[str]) -> None:
        """These were typed in a secret's place in a command, so the host may print them."""
        for value in values if self._device_secrets else ():
            self._vault.token(value, self._host)

    def expect_echo_of(self, values: list[str]) -> None:
        self._just_typed += tuple(values)

    def end_echo(self) -> None:
        self._just_typed = ()

    def secrets_in(self, line: str) -> list[str]:
        return [line[start:end] for start, end in self._rules.spans_alone(line)]

    def names_a_secret(self, label: str) -> bool:
        return self._rules.vocabulary.is_named_in(label)

    def is_secret_place(self, before: str, stand_in: str, after: str = "") -> bool:
        line = before + stand_in + after
        spans = [] if CONTROL.search(line) else self._rules.spans_alone(line)
        return (len(before), len(before) + len(stand_in)) in spans

    def push(self, lines: str) -> str:
        """Takes finished lines. Returns them masked, less any that the next line must settle. See `marks`."""
        if not lines:
            return ""
        values = self._values()
        lines, self._doubtful = redaction.redact(self._doubtful + lines, values, self.marks.stand_in_for), ""
        if (start := redaction.wrapped_start(lines, values)) is not None:
            start = lines.rfind("\n", 0, start) + 1
            lines, self._doubtful = lines[:start], lines[start:]
        return self._mask_lines(lines)

    def push_messages(self, lines: str, start: int) -> str:
        """The same for log lines or an alarm. They begin at `start`, after the text that they were printed on."""
        if not start and (origin := _ORIGIN.match(lines)) and self.is_secret_place(origin[0], REDACTED):
            start = origin.end()
        shown = self.push(lines[:start] + "\n") if lines[:start].strip() else ""
        shown += self._release_cut()
        if start:
            shown = shown[:-1] if shown else lines[:start]
        first, rest = redaction.redact(lines[start:], self._values()).split("\n", 1)
        spans = merged([*self._rules.spans_alone(first), *self._spans_on_message(first, is_unfinished=False)])
        self._cuts.note_message("" if rest else first)
        self._contexts.note_message(self._cuts.last_line)
        shown += self._replace(first, spans, self._host) + "\n"
        return self._with_known_masked(shown + self._mask_each_alone(rest))

    def release(self) -> str:
        """Returns the waiting lines, now that the device has shown that nothing continues them."""
        lines, self._doubtful = self._mask_lines(self._doubtful), ""
        if self._wrapped:
            lines += self._with_known_masked(self._mask_line(self._wrapped.pop(), may_wrap=False))
        return lines

    def end_section(self) -> None:
        self._contexts.end()

    def end_line(self) -> None:
        """The last line was an echo, which no output continues."""
        self._cuts.forget()
        self._contexts.forget_cuts()

    def finish(self, line: str) -> str:
        """The end of the stream. A secret that it cut short stays hidden."""
        return self.push(line and line + "\n") + self._release_cut()

    def unfinished(self, line: str, source: Source) -> str:
        """As much of the next line as is safe to show yet."""
        values = self._values()
        if self._wrapped:
            line = self._wrapped.first_text
        elif self._doubtful:
            line = self._doubtful[: redaction.wrapped_start(self._doubtful, values)].split("\n")[0]
        line = redaction.redact(self.marks.taken_out(line)[0], values)
        line = line[: redaction.unfinished_start(line, values)]
        if known := self._vault.printed_by(self._host):
            line = line[: known.unfinished_start(line)]
        spans = self._spans_in_unfinished(line, source)
        for index, (start, end) in enumerate(spans):
            # Numbering a value that may yet grow would name a secret that does not exist.
            if end == len(line) or not self._vault.is_known(line[start:end]):
                return self._with_known_masked(self._replace(line[:start], spans[:index]))
        return self._with_known_masked(self._replace(line, spans))

    def text(self, line: str) -> str:
        """Masks a complete line that is not part of the stream: input, a prompt, a row of the screen."""
        line = self._redacted_as_taken(line)
        spans = self._rules.spans_alone(line)
        return self._with_known_masked(self._replace(line, spans) if spans else line)

    def record(self, line: str, *, pending: bool = False) -> str:
        """Masks input for the audit, which holds no secret even when replies may.

        The secret of a `pending` line may be incomplete, so it gets no number.
        """
        line = self._redacted_as_taken(line)
        for start, end in reversed(self._rules.spans_alone(line)):
            line = line[:start] + (REDACTED if pending else self._token(line[start:end], None)) + line[end:]
        return self._with_known_masked(line)

    def holds_secret(self, lines: str) -> bool:
        if redaction.redact(lines, self._values()) != lines or self._with_known_masked(lines) != lines:
            return True
        starts = self._rules.lines_to_check(lines)
        return any(self._rules.spans_alone(lines[start : lines.index("\n", start)]) for start in starts)

    def hidden(self, line: str, spans: Sequence[Span]) -> Sequence[Span]:
        """Those of the spans that the policy wants masked."""
        if self._device_secrets:
            return spans
        return [(start, end) for start, end in spans if self._is_typed_secret(line[start:end])]

    def known_spans(self, text: str, *, is_unfinished: bool = False) -> list[Span]:
        """Where the text holds a value that is masked wherever it stands."""
        spans = redaction.spans_of(text, self._values(), is_unfinished=is_unfinished)
        if self._device_secrets and (known := self._vault.printed_by(self._host)):
            spans += known.find(text)
            if is_unfinished and (start := known.unfinished_start(text)) is not None:
                spans.append((start, len(text)))
        return spans

    def stand_in(self, value: str, *, may_grow: bool) -> str:
        """For a value outside the stream. One that `may_grow` has none, unless it is known."""
        if value in self._values():
            return REDACTED
        return "" if may_grow and not self._vault.is_known(value) else self._token(value, None)

    def take_finds(self) -> list[tuple[str, str]]:
        """The latest finished lines that held a secret, unmasked, each with its value."""
        finds = list(self._finds)
        self._finds.clear()
        return finds

    def _redacted_as_taken(self, line: str) -> str:
        """A device answers a ? with help and leaves it out, which can put a word in a secret's place."""
        values = self._lasting_values()
        line = redaction.redact(line, values)  # first, since a stored secret may hold a ?
        if "?" not in line:
            return line
        taken = redaction.redact(line.replace("?", ""), values)
        return taken if len(self._rules.spans_alone(taken)) >= max(1, len(self._rules.spans_alone(line))) else line

    def _lasting_values(self) -> tuple[str, ...]:
        if not self._own:
            return self._vault.distinctive
        return (*self._vault.distinctive, *(value for value in self._own if not is_plain_word(value)))

    def _values(self) -> tuple[str, ...]:
        return self._lasting_values() + self._just_typed

    def _release_cut(self) -> str:
        """Returns the waiting lines, although what continues them has not come."""
        whole = self._doubtful
        if (start := redaction.wrapped_start(whole, self._values())) is not None:
            self._doubtful = whole[:start] + REDACTED + "\n"
        lines = self.release()
        if whole:
            self._cuts.note_lines(whole)
        return lines

    def _mask_lines(self, lines: str) -> str:
        pieces: list[str] = []
        done, starts = 0, self._rules.lines_to_check(lines)
        if not (starts or self._cuts.is_interrupted or self._wrapped or self._contexts):
            self._cuts.note_lines(lines)
            return self._with_known_masked(lines)
        if self._cuts.is_interrupted and lines.strip():
            first = len(lines) - len(lines.lstrip("\n"))
            self._cuts.note_lines(lines[:first])
            starts = [first, *(start for start in starts if start > first)]
        for start in [*starts, len(lines)]:
            while done < start and (self._wrapped or self._contexts):
                done = self._mask_line_at(lines, done, pieces)
            if done <= start:
                pieces.append(lines[done:start])
                done = self._mask_line_at(lines, start, pieces) if start < len(lines) else start
        self._cuts.note_lines(lines)
        return self._with_known_masked("".join(pieces))

    def _mask_line_at(self, lines: str, start: int, masked: list[str]) -> int:
        """Returns where the next line starts."""
        end = lines.index("\n", start)
        masked.append(self._mask_line(lines[start:end]))
        return end + 1

    def _mask_line(self, line: str, *, may_wrap: bool = True) -> str:
        joined = self._wrapped.joined_with(line)
        rules = self._rules.rules_for(joined)
        mark_length = self._wrap_mark_length(joined) if rules.wraps or self._cuts.is_interrupted else None
        if mark_length is not None and may_wrap and self._wrapped.has_room:
            self._wrapped.add(line, mark_length)
            return ""
        if mark_length is not None or joined != line:
            self._cuts.note_wrapped(line or self._wrapped.last_line, joined[: len(joined) - (mark_length or 0)])
        own = spans = self._contexts.spans(joined, rules)
        if self._cuts.is_interrupted and joined:
            spans = merged([*own, *self._cuts.spans_across(joined, self._spans_with_context)])
            self._cuts.note_rest(joined)
        self._contexts.note(joined, rules)
        tokens = []
        for span in self.hidden(joined, spans):
            # A piece of a cut line may be no secret at all, and must not be masked wherever it comes again.
            value = joined[span[0] : span[1]]
            self._finds.append((joined, value))
            is_whole = span in own or look_of(value) is Look.RANDOM
            token = REDACTED if value in self._own else self._vault.token(value, self._host, is_sure=is_whole)
            tokens.append((span, self.marks.stand_in_for(value) if token == REDACTED else token))
        return self._wrapped.finish(line, reversed(tokens)) + "\n"

    def _wrap_mark_length(self, line: str) -> int | None:
        """None unless the device carries the line on in the next."""
        for reading in self._cuts.readings_of(line) if line else ():
            if (point := self._rules.rules_for(reading).wrap_point(reading)) is not None:
                return len(reading) - point
        return None

    def _mask_each_alone(self, lines: str) -> str:
        pieces, done = [], 0
        for start in self._rules.lines_to_check(lines):
            end = lines.index("\n", start)
            line = lines[start:end]
            pieces += [lines[done:start], self._replace(line, self._rules.spans_alone(line), self._host)]
            done = end
        return "".join(pieces) + lines[done:]

    def _spans_with_context(self, line: str, *, is_unfinished: bool = False) -> list[Span]:
        spans = self._contexts.spans(line, self._rules.rules_for(line), is_unfinished=is_unfinished)
        return merged([*spans, *redaction.spans_of(line, self._values(), is_unfinished=is_unfinished)])

    def _spans_in_unfinished(self, line: str, source: Source) -> Sequence[Span]:
        if source is Source.TYPING:
            return self._rules.spans_alone(line)
        if source is Source.MESSAGE:
            own = self._rules.spans(line, self._rules.rules_for(line), is_unfinished=True)
            return merged([*own, *self._spans_on_message(line, is_unfinished=True)])
        if not (self._contexts or self._cuts.is_interrupted) and self._rules.rules_for(line) is NO_RULES:
            return []
        find = partial(self._spans_with_context, is_unfinished=True)
        return merged([*find(line), *self._cuts.spans_across(line, find)])

    def _spans_on_message(self, message: str, *, is_unfinished: bool) -> Iterable[Span]:
        cuts, start = self._cuts, self._cuts.open_line
        if (last := cuts.last_message) and (
            cuts.ends_message_near_secret(self._rules.spans_alone) or self._rules.has_word_cut(last, message)
        ):
            return odd_words(message, Look.UNUSUAL, is_unfinished=is_unfinished)
        if not start:
            return ()
        # A line that ends in a colon is more often a question than a label.
        is_near = not start.endswith(":") and cuts.is_near_secret(self._spans_with_context)
        if is_near or self._rules.has_word_cut(start, message):
            return odd_words(message, Look.UNUSUAL, is_unfinished=is_unfinished)
        has_word = self._rules.rules_for(start) is not NO_RULES
        return odd_words(message, Look.RANDOM, is_unfinished=is_unfinished) if has_word else ()

    def _with_known_masked(self, text: str) -> str:
        if not (self._device_secrets and (known := self._vault.printed_by(self._host))):
            return text
        return self._replace(text, merged(known.find(text)))

    def _is_typed_secret(self, value: str) -> bool:
        return self._vault.is_stored(value) or value in self._own

    def _token(self, value: str, printed_by: str | None) -> str:
        return REDACTED if value in self._own else self._vault.token(value, printed_by, is_sure=False)

    def _replace(self, text: str, spans: Sequence[Span], printed_by: str | None = None) -> str:
        pieces, done = [], 0
        for start, end in self.hidden(text, spans):
            pieces += [text[done:start], self._token(text[start:end], printed_by)]
            done = end
        return "".join(pieces) + text[done:] if pieces else text
