"""How much of an answer may go to a question. One that takes a single key hands the rest to whatever comes next."""

import re
from typing import NamedTuple

from ntm.dialogue.answers import Manner
from ntm.errors import NtmError

_CHOICE = re.compile(r"(?i).|yes|no")
_OFFERS_WORDS = re.compile(r"(?i)\byes\W+no\b|\bno\W+yes\b")
_OFFERS_LETTERS = re.compile(r"(?i)\by\W+n\b|\bn\W+y\b|\by or n\b|\[[yn]\]")


class Answer(NamedTuple):
    text: str
    enter: bool
    lacks_enter: bool = False  # the call asked for one, and the question may need it


def fit_answer(text: str, question: str, manner: Manner, *, enter: bool, force: bool) -> Answer:
    is_choice = _CHOICE.fullmatch(text.strip() or text)
    first_key = text.strip()[:1] or text[0]
    if manner is Manner.ONE_KEY:
        if not is_choice:
            raise _refusal("takes one key")
        return Answer(first_key, enter=False)
    if manner is Manner.LINE or force:
        return Answer(text, enter)
    if len(text) > 1 and _OFFERS_WORDS.search(question):
        return Answer(text, enter)
    if is_choice and enter:
        return Answer(first_key, enter=False, lacks_enter=True)
    if not is_choice and _OFFERS_LETTERS.search(question):
        raise _refusal("may take one key (force=true sends any text whole)")
    return Answer(text, enter)


def _refusal(reason: str) -> NtmError:
    return NtmError(
        "session_busy",
        f"Nothing was sent. The device waits at a question that {reason}, and this text is no answer to it. "
        'Answer it first, or leave it with key="ctrl-c".',
    )
