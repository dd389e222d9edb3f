"""Knows when a pager waits, and takes its traces out of the text."""

import re
from collections.abc import Callable

from ntm.dialects.rulebook import Marker, Rulebook
from ntm.dialects.schema import Pager
from ntm.dialogue.judge import EDIT_S, PAUSE_S, UNKNOWN_S
from ntm.screen.renderer import Renderer

_MAX_LOGS_AFTER_MARKER = 20
_MAX_LIVE_PAGE = 1 << 16
_SHORT_READ = 2048  # a pager that waits is followed by little
_NUMBER = re.compile(r"[\d.,]+")


class Pages:
    def __init__(self, rules: Rulebook, renderer: Renderer, emit: Callable[[str], None]) -> None:
        self._rules, self._renderer, self._emit = rules, renderer, emit
        self._interrupted: list[str] = []  # a finished line that ends in a marker, and log lines after it
        self._live_page: str | None = None  # withheld until its footer shows whether it is a repeat
        self._seen: set[int] = set()
        self._unmoved: Pager | None = None  # the pager that was sent a key which it may ignore

    @property
    def line(self) -> str:
        """The line that a reader would take for the unfinished one."""
        return self._interrupted[0] if self._interrupted else self._renderer.line

    def push(self, lines: str, *, at_prompt: bool) -> None:
        if self._interrupted:
            lines = "\n".join([*self._interrupted, lines])
        lines, self._interrupted = (lines, []) if at_prompt else self._split_at_marker(lines)
        if self._live_page is None:
            self._emit(lines)
            return
        self._live_page += lines
        if len(self._live_page) > _MAX_LIVE_PAGE:
            self._release_live_page()

    def waiting(self) -> tuple[Pager, float] | None:
        """The pager that seems to wait, and how much silence it takes to be sure."""
        line = self._renderer.line
        if marker := self._rules.marker(line):
            return marker.pager, PAUSE_S if marker.pager.weak else EDIT_S if line[: marker.start].strip() else 0
        if (marker := self._finished_marker()) and (not line.strip() or self._rules.is_log(line)):
            only_logs = all(self._rules.is_log(later) for later in self._interrupted[1:] if later)
            return marker.pager, EDIT_S if only_logs else UNKNOWN_S
        if self._unmoved and self._renderer.marker_untouched:
            return self._unmoved, PAUSE_S
        return None

    def turn(self, pager: Pager, shown: str) -> str:
        """Returns the key to send. `shown` is the end of the output so far."""
        key = pager.key
        if pager.live:
            page = shown if self._live_page is None else self._live_page
            rows = [row for row in page.split("\n") if row.strip()]
            # Counters change between drawings, so rows are also compared by their first word and layout.
            exact = hash(tuple(rows))
            layout = hash(tuple((row.split()[0], _NUMBER.sub("", row).replace(" ", "")) for row in rows))
            if exact in self._seen:
                self._live_page = None
            if layout in self._seen:
                key = pager.quit
            self._seen |= {exact, layout}
            self._release_live_page()
        self.leave(pager, key)
        if pager.live and key != pager.quit:
            self._live_page = ""
        return key

    def leave(self, pager: Pager, key: str) -> None:
        """A key goes to the pager, so its marker is no longer output."""
        self._unmoved = None if key in (pager.key, pager.quit) else pager
        if marker := self._rules.marker(self._renderer.line):
            self._renderer.blank_marker(marker.start)
        elif marker := self._finished_marker():
            (line, *logs), self._interrupted = self._interrupted, []
            self._emit("".join(f"{log}\n" for log in logs if log) + self._renderer.end_line())
            self._renderer.park(line, marker.start)

    def release(self) -> None:
        """The listing is over."""
        self._release_live_page()
        lines, self._interrupted = self._interrupted, []
        if rest := "\n".join([*lines, self._renderer.unpark()]):
            self._emit(rest)
        self._seen.clear()
        self._unmoved = None

    def _release_live_page(self) -> None:
        page, self._live_page = self._live_page, None
        if page:
            self._emit(page)

    def _finished_marker(self) -> Marker | None:
        return self._rules.marker(self._interrupted[0]) if self._interrupted else None

    def _split_at_marker(self, lines: str) -> tuple[str, list[str]]:
        end, unknown = len(lines) - 1, 0
        for _ in range(_MAX_LOGS_AFTER_MARKER):
            if end < 0:
                break
            start = lines.rfind("\n", 0, end) + 1
            line = lines[start:end]
            text = self._rules.before_log(line)
            text = line if text is None else text
            marker = self._rules.marker(text) if text else None
            # Above a line of unknown form, only a marker that stands alone counts.
            if marker and not marker.pager.weak and not (unknown and text[: marker.start].strip()):
                later = lines[start + len(text) : -1].removeprefix("\n")
                return lines[:start], [
                    text.rstrip(),
                    *(later.split("\n") if start + len(text) < len(lines) - 1 else []),
                ]
            unknown += bool(text)
            if unknown > (2 if len(lines) < _SHORT_READ else 0):
                break
            end = start - 1
        return lines, []
