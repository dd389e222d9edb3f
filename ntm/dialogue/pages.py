"""Takes a pager's traces out of the text, and knows which key it needs."""

import re
from typing import NamedTuple

from ntm.dialects.rulebook import Marker, Rulebook
from ntm.dialects.schema import Pager
from ntm.dialogue.messages import Passage
from ntm.screen.renderer import Renderer

_MAX_LIVE_PAGE = 1 << 16
_NUMBER = re.compile(r"[\d.,]+")


class HeldLine(NamedTuple):
    """A finished line that ends in a marker. Nothing but messages and blank lines has come since."""

    text: str
    marker: Marker
    blank_lines: int = 0
    is_interrupted: bool = False


class Pages:
    def __init__(self, rules: Rulebook, renderer: Renderer) -> None:
        self._rules, self._renderer = rules, renderer
        self.held: HeldLine | None = None
        self.unmoved: Pager | None = None  # it was sent a key that it may ignore
        self.turned = 0  # in this listing
        self.rows = 0  # of the present page, counted until they are more than a page can hold
        self._live_page: str | None = None  # withheld until its footer shows whether it is a repeat
        self._seen: set[int] = set()

    def push(self, passages: list[Passage], *, at_prompt: bool) -> list[Passage]:
        kept: list[Passage] = []
        for passage in passages:
            if self.rows < self._renderer.rows:
                self.rows += passage.text.count("\n")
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
        self.unmoved = None if key in (pager.key, pager.quit) else pager
        self.turned, self.rows = self.turned + 1, 0
        line = self._renderer.line
        if marker := self._rules.marker(line):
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
        self.unmoved, self.turned, self.rows = None, 0, 0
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
