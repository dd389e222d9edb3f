"""Takes a pager's traces out of the text, and knows which key it needs."""

import re
from typing import NamedTuple

from ntm.dialects.rulebook import Marker, Rulebook
from ntm.dialects.schema import Pager
from ntm.dialogue.messages import Passage
from ntm.screen.renderer import Renderer

SHORTEST_PAGE = 3
_MAX_LIVE_PAGE = 1 << 16
_BEFORE_LISTING = -1  # the next line to end is that of the command
_NUMBER = re.compile(r"[\d.,]+")


class HeldLine(NamedTuple):
    """A finished line that ends in a marker. Nothing but messages and blank lines has come since."""

    text: str
    marker: Marker
    blank_lines: int = 0
    is_interrupted: bool = False


class PageKey(NamedTuple):
    """One that has gone to a pager."""

    pager: Pager
    key: str
    marker: str
    rows: int  # of the page above the marker

    @property
    def quits(self) -> bool:
        return self.key == self.pager.quit

    @property
    def asks_for_all(self) -> bool:
        return self.key == self.pager.all

    @property
    def may_be_ignored(self) -> bool:
        return self.key != self.pager.key and not self.quits


class Pages:
    def __init__(self, rules: Rulebook, renderer: Renderer, columns: int) -> None:
        self._rules, self._renderer, self._columns = rules, renderer, columns
        self.held: HeldLine | None = None
        self.last_key: PageKey | None = None  # in this listing
        self._rows = 0  # of the present page, counted until they are more than a page can hold
        self._has_asked_for_all = False  # in this listing
        self._ignores_key_for_all = False
        self._live_page: str | None = None  # withheld until its footer shows whether it is a repeat
        self._seen: set[int] = set()

    @property
    def fills_screen(self) -> bool:
        return self._rows == self._renderer.rows - 1

    @property
    def is_as_long_as_last(self) -> bool:
        """The present page ends where the last one was seen to."""
        is_counted = SHORTEST_PAGE <= self._rows < self._renderer.rows
        return is_counted and self.last_key is not None and self.last_key.rows == self._rows

    def resize(self, columns: int) -> None:
        self._columns = columns

    def marker_in(self, line: str) -> Marker | None:
        """A page may end inside a line that wraps, and the marker then starts that line's last row."""
        marker = self._rules.marker(line)
        if marker or len(line) <= self._columns:
            return marker
        last_row = (len(line) - 1) // self._columns * self._columns
        marker = self._rules.marker(line[last_row:])
        return marker and marker._replace(start=last_row + marker.start)

    def would_ask_for_all(self, pager: Pager) -> bool:
        """Once in a listing: if a marker follows, the key does not do what it was taken to."""
        return bool(pager.all) and not (self._has_asked_for_all or self._ignores_key_for_all)

    def push(self, passages: list[Passage], *, at_prompt: bool) -> list[Passage]:
        kept: list[Passage] = []
        for passage in passages:
            if self._rows < self._renderer.rows:
                self._rows += passage.text.count("\n")
            kept += self._take_message(passage) if passage.messages else self._take_lines(passage.text, at_prompt)
        if at_prompt:
            kept += self._release_held()
        if self._live_page is None:
            return kept
        self._live_page += "".join(passage.text for passage in kept if not passage.messages)
        kept = [passage for passage in kept if passage.messages]
        return kept + self._release_live_page() if len(self._live_page) > _MAX_LIVE_PAGE else kept

    def key_for(self, pager: Pager, shown: str) -> str:
        """`shown` is the end of the output so far."""
        if pager.all and self.would_ask_for_all(pager):
            return pager.all
        is_repeat = pager.live and self._fingerprints(shown)[1] in self._seen
        return pager.quit if is_repeat else pager.key

    def turn(self, pager: Pager, shown: str) -> list[Passage]:
        key, released = self.key_for(pager, shown), []
        if pager.live:
            exact, layout = self._fingerprints(shown)
            if exact in self._seen:
                self._live_page = None
            self._seen |= {exact, layout}
            released = self._release_live_page()
            self._live_page = None if key == pager.quit else ""
        self.leave(pager, key)
        return released

    def leave(self, pager: Pager, key: str) -> None:
        """A key goes to the pager, so its marker is no longer output."""
        line, last = self._renderer.line, self.last_key
        self._ignores_key_for_all |= bool(last and last.asks_for_all and not self._rows)
        self.last_key = PageKey(pager, key, (self.held.text if self.held else line).strip(), self._rows)
        self._has_asked_for_all |= self.last_key.asks_for_all
        self._rows = 0
        if marker := self.marker_in(line):
            self._renderer.blank_marker(marker.start)
            return
        if line and not self._rules.is_log(line):
            self._renderer.blank_marker(0)  # the rest of a marker that a message cut
        if self.held:
            self._renderer.park(self.held.text, self.held.marker.start)
            self.held = None

    def release(self) -> list[Passage]:
        """The listing is over."""
        released = [*self._release_live_page(), *self._release_held()]
        if parked := self._renderer.unpark():
            released.append(Passage(parked))
        self._seen.clear()
        self.last_key, self._has_asked_for_all, self._rows = None, False, _BEFORE_LISTING
        return released

    def _take_message(self, passage: Passage) -> list[Passage]:
        released = self._release_held() if passage.before.strip() or passage.after else []
        if marker := self._strong_marker(passage.before):
            self.held = HeldLine(passage.before.rstrip(), marker)
            passage = passage._replace(text=passage.text[len(passage.before) :], before="")
        if self.held:
            self.held = self.held._replace(is_interrupted=True)
        return [*released, passage]

    def _take_lines(self, lines: str, at_prompt: bool) -> list[Passage]:
        if self.held and lines.isspace():
            self.held = self.held._replace(blank_lines=self.held.blank_lines + len(lines))
            return []
        released = self._release_held()
        end = len(lines.rstrip("\n"))
        start = lines.rfind("\n", 0, end) + 1
        marker = None if at_prompt else self._strong_marker(lines[start:end])
        if not marker:
            return [*released, Passage(lines)]
        self.held = HeldLine(lines[start:end], marker, len(lines) - end - 1)
        return [*released, Passage(lines[:start])] if start else released

    def _strong_marker(self, line: str) -> Marker | None:
        marker = self._rules.marker(line) if line else None
        return None if marker and marker.pager.weak else marker

    def _release_held(self) -> list[Passage]:
        held, self.held = self.held, None
        return [Passage(held.text + "\n" * (1 + held.blank_lines))] if held else []

    def _release_live_page(self) -> list[Passage]:
        page, self._live_page = self._live_page, None
        return [Passage(page)] if page else []

    def _fingerprints(self, shown: str) -> tuple[int, int]:
        """Counters change between drawings, so rows are also compared by their first word and layout."""
        rows = [row for row in (shown if self._live_page is None else self._live_page).split("\n") if row.strip()]
        layout = tuple((row.split()[0], _NUMBER.sub("", row).replace(" ", "")) for row in rows)
        return hash(tuple(rows)), hash(layout)
