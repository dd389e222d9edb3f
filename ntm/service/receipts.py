"""A reply's output counts as read, unless its client goes without having taken it."""

from collections.abc import Iterable
from typing import NamedTuple

from ntm.sessions.input.intent import Intent
from ntm.sessions.input.progress import Progress
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.unread import Unread


class _Before(NamedTuple):
    """It holds no session, which could then not be freed."""

    unread: Unread
    start: int
    shown_tail: str
    intent: Intent
    told: Progress | None


class Receipt:
    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        self._outcomes = outcomes
        self._before: list[_Before] = []

    def note_returned(self) -> None:
        outcomes, self._outcomes = self._outcomes, ()
        for outcome in outcomes:
            if outcome.session and outcome.position:
                unread, intent = outcome.session.unread, outcome.session.intent
                told = intent.note_told(outcome.order_number)
                self._before.append(_Before(unread, unread.start, unread.shown_tail, intent, told))
                unread.mark_read(outcome.position)

    def note_lost(self) -> None:
        for before in self._before:
            before.unread.rewind(before.start, before.shown_tail)
            before.intent.note_reply_lost(before.told)
