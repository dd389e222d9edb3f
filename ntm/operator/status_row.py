"""The last row of a watcher's window."""

import re

from ntm.operator.protocol import Message
from ntm.screen.rows import Row

_HOLDERS = {
    "model": ("7", "model types", "^T take, ^] detach"),
    "other": ("7", "another watcher types", "^] detach"),
    "you": ("1;37;41", "YOU type", "^T return, ^] detach"),
}
_WARNING = "30;43"


def status_row(session: Message, state: str, keyboard: str, width: int, *, ignored_keys: bool) -> Row:
    style, holder, hints = _HOLDERS[keyboard]
    if keyboard == "model" and ignored_keys:
        style, holder = _WARNING, "^T lets you type"
    elif keyboard == "model" and session["read_only"]:
        holder += " (read-only)"
    name, route = session["id"], session["route"]
    few_hints = " ".join(re.findall(r"\^.", hints))
    # The layout allows for the longest state, so that it does not jump about as the state changes.
    state = state.ljust(len("question"))
    choices = (
        [name, route, state, holder, hints],
        [route, state, holder, hints],
        [route, state, holder, few_hints],
        [name, state, holder, hints],
        [name, state, holder, few_hints],
        [holder, few_hints, state.strip(), name],
    )
    texts = [" | ".join(parts) for parts in choices]
    return _filled(next((text for text in texts if len(text) <= width), texts[-1]), style, width)


def notice_row(notice: str, width: int) -> Row:
    return _filled(notice, _WARNING, width)


def _filled(text: str, style: str, width: int) -> Row:
    return Row(((" ".join(text.splitlines()).ljust(width), style),)).clipped(0, width)
