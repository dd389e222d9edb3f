"""Whether the device waits at a pager, and how sure that is."""

from typing import NamedTuple

from ntm.dialects.schema import Pager
from ntm.dialogue.pages import SHORTEST_PAGE
from ntm.dialogue.scene import Scene
from ntm.dialogue.state import CLEAR_S, EDIT_S, LOGIN_S, PAUSE_S, UNKNOWN_S, State, Verdict, certain, guess

_TELLING_START = 4  # characters, after which a marker may count pages


class WaitingPager(NamedTuple):
    pager: Pager
    verdict: Verdict


def waiting_pager(scene: Scene) -> WaitingPager | None:
    return _marker_on_line(scene) or _marker_above(scene) or _name_of_file(scene) or _unmoved_marker(scene)


def pager(scene: Scene) -> Verdict | None:
    if not (waiting := waiting_pager(scene)):
        return None
    if _may_have_had_its_key(waiting, scene):
        return waiting.verdict.doubted(UNKNOWN_S)
    # The `c` of `All: c` is also how `All: ctrl-a` begins.
    return waiting.verdict.held(CLEAR_S) if scene.pages.would_ask_for_all(waiting.pager) else waiting.verdict


def _marker_on_line(scene: Scene) -> WaitingPager | None:
    pages, screen = scene.pages, scene.screen
    for line in [screen.line, *scene.standing]:
        if not (marker := pages.marker_in(line)):
            continue
        if not marker.pager.weak:
            may_be_quoted = line[: marker.start].strip() and not pages.is_as_long_as_last
            return WaitingPager(marker.pager, certain(State.PAGER, line, EDIT_S if may_be_quoted else 0))
        if line != screen.line:
            continue
        # Output can pause on such a marker too, but only a pager clears the rest of its row, or stops at a page's end.
        is_at_end_of_page = not marker.start and (pages.fills_screen or pages.is_as_long_as_last)
        if screen.has_just_erased or is_at_end_of_page:
            return WaitingPager(marker.pager, certain(State.PAGER, line))
        if not marker.start and not any(map(scene.rules.asks, scene.standing)):
            return WaitingPager(marker.pager, guess(State.PAGER, line, UNKNOWN_S))
    return None


def _marker_above(scene: Scene) -> WaitingPager | None:
    held = scene.pages.held
    if not held or (scene.line and not scene.rules.marker(held.text + scene.line)):
        return None
    if held.is_interrupted or scene.message:
        verdict = certain(State.PAGER, held.text)
    elif held.text[: held.marker.start].strip():
        verdict = guess(State.PAGER, held.text, UNKNOWN_S)
    else:
        verdict = certain(State.PAGER, held.text, 0 if scene.pages.is_as_long_as_last else EDIT_S)
    return WaitingPager(held.marker.pager, verdict)


def _name_of_file(scene: Scene) -> WaitingPager | None:
    """Below its first page, a program may show the name of its file in place of a marker."""
    if scene.pages.last_key or not (scene.screen.has_just_erased and scene.exchange.reply):
        return None
    found = scene.rules.pager_of_file(scene.exchange.line.text, scene.line)
    return WaitingPager(found, certain(State.PAGER, scene.line, CLEAR_S)) if found else None


def _unmoved_marker(scene: Scene) -> WaitingPager | None:
    last = scene.pages.last_key
    if not (last and last.may_be_ignored and scene.screen.marker_untouched):
        return None
    return WaitingPager(last.pager, guess(State.PAGER, "", LOGIN_S if last.asks_for_all else PAUSE_S))


def _may_have_had_its_key(waiting: WaitingPager, scene: Scene) -> bool:
    """A second key for one page would go to whatever follows the listing."""
    pages, trail = scene.pages, scene.exchange.trail
    if not (last := pages.last_key):
        return False
    if not (trail.recent or scene.is_heard):
        return True  # another reading of what stood there when the key left
    if not trail.recent and 0 < trail.messages < SHORTEST_PAGE:
        return True  # drawn again below a message
    if len(trail.recent) < SHORTEST_PAGE and _may_be_rest_of(last.marker, waiting):
        return True
    if last.quits:
        return last.pager.live  # it redraws by itself, while any other marker is that of a further listing
    return last.asks_for_all and not (trail.recent or trail.messages)  # it ignored the key, and drew the marker again


def _may_be_rest_of(earlier: str, waiting: WaitingPager) -> bool:
    """`--More--` is a marker, and so by its form is the list of keys that may follow it."""
    return waiting.pager.by_form and not waiting.verdict.status.line.lstrip().startswith(earlier[:_TELLING_START])
