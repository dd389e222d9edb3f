"""One session's terminal: bytes and input go in; masked lines and verdicts come out."""

import codecs
import re
from collections.abc import Callable, Sequence

from ntm import keys
from ntm.dialects.commands import CommandClass
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.exchange import Exchange
from ntm.dialogue.judge import Judge
from ntm.dialogue.pace import Pace
from ntm.dialogue.pages import Pages
from ntm.dialogue.state import State, Verdict
from ntm.masking import redaction
from ntm.masking.masker import Masker
from ntm.screen.renderer import SEQUENCE, Renderer
from ntm.screen.replay import Replay

_JUMP = re.compile(r"(\x1b\[\d{0,4};?\d{0,4}[Hf])")
_SCROLLED = re.compile(r"^\s*(?:\$|<|\.\.\.)|\$$")  # how editors mark a line that is wider than the screen
_MAX_TYPED_SECRETS = 32


class Terminal:
    def __init__(
        self,
        rules: Rulebook,
        masker: Masker,
        on_lines: Callable[[str], None],
        *,
        columns: int = 200,
        rows: int = 100,
        encoding: str = "utf-8",
    ) -> None:
        self.rules, self.masker, self._on_lines = rules, masker, on_lines
        self._decode = codecs.getincrementaldecoder(encoding)("backslashreplace").decode
        self._renderer = Renderer(columns, rows, rules.is_log)
        self._pages = Pages(rules, self._renderer, self._take_lines)
        self._pace = Pace()
        self.judge = Judge(rules, self._renderer)
        self.replay = Replay(columns, rows)
        self.exchange = Exchange(reported=True)
        self.active_at = 0.0
        self.tail = ""  # the unfinished line, masked
        self.echo_line = 0  # the number of the line on which the latest echo ends
        self.output_line = 0  # and of the first line that can be output
        self._line_count = 0
        self._emitted: list[str] = []
        self._settled: Verdict | None = None
        self._typed_secrets: list[str] = []

    def feed(self, data: bytes, now: float) -> str:
        """Takes the device's output, and returns the answers to any terminal queries in it."""
        continues_line = self.exchange.heard and bool(self._renderer.line)
        self._pace.note(now - self.active_at, len(data), continues_line=continues_line)
        self.show(self._decode(data), now)
        return self._renderer.take_answers()

    def show(self, text: str, now: float) -> None:
        self.active_at, self._settled, self.exchange.heard = now, None, True
        text = self._renderer.whole_sequences(text)
        # A secret on a full screen then costs the repaint of one row, and the others keep their places.
        pieces = _JUMP.split(text, 500) if "\x1b" in text else [text]
        for index, piece in enumerate(pieces):
            if piece:
                lines = self._renderer.feed(piece)
                self._pages.push(lines, at_prompt=self.judge.prompts.is_known(self._renderer.line))
                if not self._publish(piece, lines) and index % 2:
                    self.replay.pass_on(piece, self.tail)

    def show_question(self, text: str, now: float) -> None:
        """Shows a login question from askpass, which is known to be complete."""
        self.show(text, now)
        self._settled = Verdict(State.SECRET, 0)
        self._publish()

    def end_line(self) -> None:
        """Whatever is on the line is not the start of what comes next."""
        if self._renderer.line:
            self.show("\r\n", self.active_at)

    def close(self) -> None:
        self.show(self._decode(b"", True), self.active_at)
        self._pages.release()
        line = self._unfinished_echo() or self._renderer.line.rstrip()
        self._renderer.end_line()
        self._emit(self.masker.finish(line))
        self.exchange = Exchange(reported=True)
        self._publish()

    def typed(self, text: str, now: float, *, stand_in: str | None = None, secrets: Sequence[str] = ()) -> None:
        """Takes note of input: text with or without Enter, or one key.

        `stand_in` is shown in place of the text's echo, and `secrets` are the values in it to hide.
        """
        asked, waiting = self.state(now), self._pages.waiting()
        if waiting:
            self._pages.leave(waiting[0], text)
        else:
            self._extend_exchange(text, asked, stand_in)
        values = [value.strip() for value in secrets if value.strip()]
        self.masker.just_typed += tuple(values)
        self._typed_secrets = (self._typed_secrets + values)[-_MAX_TYPED_SECRETS:]
        self._sent(now)

    def turn_page(self, now: float) -> str:
        """Returns the key that the waiting pager needs."""
        waiting = self._pages.waiting()
        key = self._pages.turn(waiting[0], self.exchange.end) if waiting else ""
        self._sent(now)
        return key

    def verdict(self) -> Verdict:
        if self._settled:
            return self._settled
        if not self.judge.prompts.is_known(self._renderer.line) and (waiting := self._pages.waiting()):
            verdict = Verdict(State.PAGER, waiting[1])
        else:
            verdict = self.judge.verdict(self.exchange)
        margin = self._pace.margin_s
        return verdict._replace(silence_s=verdict.silence_s + margin) if margin else verdict

    def state(self, now: float) -> State:
        verdict = self.verdict()
        if now < self.active_at + verdict.silence_s:
            return State.RUNNING
        if not self._settled:
            self._accept(verdict)
        return verdict.state

    def rejected(self) -> bool:
        """Whether the device refused the latest line."""
        lines = [line for line in self.exchange.head.split("\n") if line.strip() and not self.rules.is_log(line)]
        # A listing may quote errors, but a refusal comes first. A failed change may say so last.
        is_read = self.rules.commands.classify(self.exchange.text) is CommandClass.READ
        suspects = lines[:3] if is_read else lines[:8] + self.exchange.output_lines()[-3:]
        if is_read and len(lines) > 12:
            suspects = lines[:1]
        return any(map(self.rules.is_error, suspects))

    def lines_that_enter_would_run(self, text: str) -> list[str] | None:
        """Each reading of the pending line with `text` added; None if part of it is out of sight."""
        exchange, line = self.exchange, self._renderer.line
        pending = exchange.is_pending
        start = self.judge.prompts.length_in(line)
        if pending and exchange.base and line.startswith(exchange.base):
            start = len(exchange.base)
        elif not start and not (pending and exchange.edited and not exchange.base):
            start = len(line)
        cursor = max(start, self._renderer.cursor)
        seen = line[start:cursor] + text + line[cursor:]
        if not pending:
            return [seen]
        if not exchange.edited:
            return [exchange.text + text]
        return None if _SCROLLED.search(line[start:]) else [seen, *([exchange.text + text] * (start == len(line)))]

    def echoed_input(self) -> str:
        """The pending line, as far as the device has shown it."""
        exchange, line = self.exchange, self._renderer.line
        if not exchange.edited and exchange.shows_input(line) and not exchange.entered:
            return exchange.text
        start = len(exchange.base) if exchange.base and not exchange.entered else self.judge.prompts.length_in(line)
        return self._hide_pieces(line)[start:].strip() if start else ""

    @property
    def cursor_back(self) -> int:
        """How far the cursor is from the end of the tail."""
        line = self._renderer.line
        return max(0, len(line) - self._renderer.cursor) if self.tail == line else 0

    def _extend_exchange(self, text: str, asked: State, stand_in: str | None) -> None:
        exchange = self.exchange
        was_pending = exchange.is_pending
        if was_pending and exchange.new_lines:  # help came, and the device left its ? out of the line
            exchange.text, exchange.display = exchange.text.removesuffix("?"), exchange.display.removesuffix("?")
        if not was_pending or (asked is not State.INPUT and not self._is_unanswered()):
            line = self._renderer.line
            exchange = self.exchange = Exchange(asked, line, overwrites_before=self._renderer.overwrites)
            if (asked is State.INPUT or was_pending) and (length := self.judge.prompts.length_in(line)):
                exchange.base, exchange.edited = line[:length], True  # somebody left text on the line
            self.masker.just_typed, self.output_line = (), self._line_count + 2
        body = text.removesuffix(keys.ENTER).removesuffix("\n")
        exchange.entered, exchange.echoed, exchange.new_lines = body != text, False, 0
        exchange.add(body, stand_in)
        if exchange.asked is State.SECRET:
            return
        # An editor may scroll the words that mark a secret out of sight and leave the secret, so such an
        # echo is not shown at all.
        spans = self.rules.masks.spans_alone(exchange.text)
        masked = (self.masker.text if exchange.entered or not spans else self.masker.unfinished)(exchange.display)
        exchange.stand_in = masked if masked != exchange.text else None
        if exchange.stand_in is not None and exchange.entered:
            values = [exchange.text[start:end] for start, end in spans]
            self._typed_secrets += [value for value in values if len(value) > 3]

    def _is_unanswered(self) -> bool:
        """Whether text is pending, as far as can be told before its echo has settled."""
        return not self.exchange.new_lines and self.exchange.asked is not State.RUNNING and not self._settled

    def _sent(self, now: float) -> None:
        self.active_at, self._settled, self.exchange.heard = now, None, False
        if self._emitted:
            self._publish()

    def _accept(self, verdict: Verdict) -> None:
        self._settled = verdict._replace(silence_s=0)
        if verdict.state is State.PAGER:
            return
        self.judge.accept(verdict, self.exchange)
        if verdict.state in (State.PROMPT, State.QUESTION, State.SECRET):
            self._pages.release()
            if self.masker.waiting_lines:
                self._emit(self.masker.release())
            self.masker.end_section()
            self.exchange.stand_in = None
            if verdict.state is State.PROMPT:
                self.exchange.finished = self.exchange.echoed = True
            if self._emitted or self.tail != self._renderer.line:
                self._publish()

    def _take_lines(self, lines: str) -> None:
        if not lines:
            return
        exchange = self.exchange
        echo, output = exchange.split_echo(lines, self.rules)
        if echo:
            self._emit(self.masker.push("".join(self._hide_pieces(line) + "\n" for line in echo.split("\n")[:-1])))
            if exchange.echoed:
                self.echo_line = self._line_count + self.masker.waiting_lines
                self.output_line = self.echo_line + 1
            if exchange.asked is State.SECRET and exchange.echoed:
                self._emit(self.masker.release())
                self.masker.just_typed = ()
        if output and exchange.stand_in is not None and len(output) < 4096:
            output = "".join(self._hide_pieces(line) + "\n" for line in output.split("\n")[:-1])
        self._emit(self.masker.push(output))

    def _hide_pieces(self, line: str) -> str:
        """An editor that scrolls sideways shows any part of a secret that was typed in this session."""
        start = self.judge.prompts.length_in(line) if self._typed_secrets else 0
        if start and _SCROLLED.search(line[start:]):
            return line[:start] + redaction.redact_pieces(line[start:], self._typed_secrets)
        return line

    def _emit(self, lines: str) -> None:
        if lines:
            self._emitted.append(lines)
            self._line_count += lines.count("\n")
            self._on_lines(lines)

    def _unfinished_echo(self) -> str | None:
        exchange, line = self.exchange, self._renderer.line
        if exchange.stand_in is None or line.rstrip() in ("", exchange.base.rstrip()) or self.judge.is_prompt(line):
            return None
        if exchange.echoed and exchange.awaits_echo:
            return " "
        if not exchange.echoed or (exchange.base and line.startswith(exchange.base)):
            return self.masker.text(exchange.base) + exchange.stand_in
        return None

    def _masked_tail(self) -> str:
        line = self._pages.line
        if self.judge.prompts.is_known(line) and not self.masker.waiting_lines:
            return self.masker.text(line)
        if self._settled and self._settled.state in (State.PROMPT, State.QUESTION, State.SECRET):
            return self.masker.text(line)
        if (echo := self._unfinished_echo()) is not None:
            return echo.lstrip(" ")
        line = self._hide_pieces(line)
        start = self.judge.prompts.length_in(line)
        prompt, line = line[:start] and self.masker.text(line[:start]), line[start:]
        safe = self.masker.unfinished(line)
        if safe != line and (marker := self.rules.marker(line)):
            safe = self.masker.unfinished(line[: marker.start]) + line[marker.start :]
        return prompt + safe

    def _publish(self, piece: str | None = None, rendered: str = "") -> bool:
        """Brings the tail and the replay up to date. Returns whether `piece` was fit to pass as it came."""
        emitted, self._emitted = "".join(self._emitted), []
        self.tail = self._masked_tail()
        faithful = self.tail == self._renderer.line
        passes = piece is not None and faithful and self.replay.faithful and emitted == rendered
        if passes and piece and self._renderer.edited:
            passes = not self.masker.holds_secret(keys.CONTROL.sub("\n", SEQUENCE.sub("", piece)) + "\n")
        if passes and piece:
            self.replay.pass_on(piece, self.tail)
        else:
            self.replay.repaint(emitted, self.tail, self.cursor_back)
        self.replay.faithful = faithful
        return passes
