"""Draws a watched session. It gets rendered lines, never the device's bytes, so no device drives it."""

import os
import re
import sys
import unicodedata

from ntm.operator.protocol import Message

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_HOLDERS = {
    "model": ("7", "model types", "^T take, ^] detach"),
    "other": ("7", "another watcher types", "^] detach"),
    "you": ("1;37;41", "YOU type", "^T return, ^] detach"),
}


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def _new_lines(update: Message) -> str:
    missed = update.get("missed")
    note = f"[ntm: this watcher fell behind, and missed lines {missed[0]}-{missed[1]}]\n" if missed else ""
    notice = f"[ntm: {update['notice']}]\n" if "notice" in update else ""
    return printable(note + notice + update.get("lines", ""))


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
    sys.stdout.buffer.flush()


class PlainDisplay:
    """For a pipe: text only, and nothing is ever taken back."""

    def __init__(self) -> None:
        self._written = ""  # of the unfinished line

    def show(self, update: Message) -> None:
        lines = _new_lines(update)
        # A marker or a half-typed line will be erased, so only what lasts is written early.
        tail = (
            printable(update.get("tail", "")).rstrip()
            if update.get("state") in ("prompt", "question", "secret", "quiet")
            else ""
        )
        text = lines + tail
        if text.startswith(self._written):
            _write(text[len(self._written) :])
        elif lines:
            _write(f"\n{text}")
        else:
            return
        self._written = tail

    def close(self) -> None:
        _write("\n" * bool(self._written))


class TerminalDisplay:
    """Lines scroll into the terminal's own history. The unfinished line follows them; the status is the last row.

    It sets no mode and no scroll region, so even a killed watcher leaves the screen usable.
    """

    def __init__(self, session: Message) -> None:
        self._session = session
        self._view: Message = {"tail": "", "back": 0, "state": session["state"], "keyboard": "model"}
        self._before_cursor = ""

    def show(self, update: Message) -> None:
        self._view |= {name: update[name] for name in self._view if name in update}
        columns, rows = _size()
        tail = printable(self._view["tail"]).expandtabs()
        cursor = max(0, len(tail) - self._view["back"])
        room = max(1, rows - 2) * (columns // 2)  # what has scrolled off the screen could not be erased
        start = max(0, cursor - room + 1)
        erase, self._before_cursor = self._erase(columns), tail[start:cursor]
        tail = tail[start : start + room]
        (row, column), (last_row, _) = _place(self._before_cursor, columns), _place(tail, columns)
        lines = _new_lines(update).replace("\n", "\r\n")
        # The blank makes a full row wrap, and the line feed keeps a row free for the status.
        text = f"{lines}{tail} \r\n\x1b[{last_row + 1 - row}A\x1b[{column + 1}G"
        status = self._status(columns - 1, update.get("ignored_keys", False))
        _write(f"{erase}{text}\x1b7\x1b[{rows}H{status}\x1b8")

    def close(self) -> None:
        tail = printable(self._view["tail"])
        _write(f"\x1b[0m{self._erase(_size()[0])}{tail}" + "\r\n" * bool(tail))

    def _erase(self, columns: int) -> str:
        """From the start of the unfinished line, which the terminal has wrapped anew if it was resized."""
        row, _ = _place(self._before_cursor, columns)
        # From the second column, since tmux copies a screen that is erased from its corner into the history.
        return f"\x1b[{row}A" * bool(row) + "\r\x1b[2K\x1b[C\x1b[J\r"

    def _status(self, width: int, ignored_keys: bool) -> str:
        style, holder, hints = _HOLDERS[self._view["keyboard"]]
        if ignored_keys and self._view["keyboard"] == "model":
            style, holder = "30;43", "^T lets you type"
        session = self._session
        name, route, state = session["id"], session["route"], self._view["state"]
        holder += " (read-only)" * (session["read_only"] and holder == _HOLDERS["model"][1])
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
        texts = [printable(" | ".join(parts)) for parts in choices]
        text = next((text for text in texts if len(text) <= width), texts[-1])
        return f"\x1b[{style}m{text[:width].ljust(width)}\x1b[0m"


def _size() -> tuple[int, int]:
    columns, rows = os.get_terminal_size(sys.stdout.fileno())
    return max(2, columns or 80), rows or 24


def _place(text: str, columns: int) -> tuple[int, int]:
    """The row and column of the character that would follow the text."""
    if text.isascii():
        return divmod(len(text), columns)
    row = column = 0
    for char in text:
        wide = unicodedata.east_asian_width(char) in "WF"
        width = 0 if unicodedata.category(char) in ("Mn", "Me", "Cf") else 1 + wide
        row, column = (row + 1, width) if column + width > columns else (row, column + width)
    return (row + 1, 0) if column == columns else (row, column)
