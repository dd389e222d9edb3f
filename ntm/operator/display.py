"""Draws a watched session. It gets rendered lines, never the device's bytes, so no device drives it."""

import os
import re
import sys

from ntm.operator.protocol import Message

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_HOLDERS = {
    "model": ("7", "model has the keyboard", "^T take  ^] detach"),
    "other": ("7", "another watcher has the keyboard", "^] detach"),
    "you": ("1;37;41", "YOU have the keyboard", "^T give back  ^] detach"),
}


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def _new_lines(update: Message) -> str:
    missed = update.get("missed")
    note = f"[ntm: output came too fast; missed lines {missed[0]}-{missed[1]}]\n" if missed else ""
    notice = f"[ntm: {update['notice']}]\n" if "notice" in update else ""
    return printable(note + notice + update.get("lines", ""))


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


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
    """Lines scroll into the terminal's own history. The unfinished line and the status line follow them."""

    def __init__(self, session: Message) -> None:
        self._session = session
        self._view: Message = {"tail": "", "back": 0, "state": session["state"], "keyboard": "model"}

    def show(self, update: Message) -> None:
        self._view |= {name: update[name] for name in self._view if name in update}
        columns = os.get_terminal_size(sys.stdout.fileno()).columns or 80
        tail = printable(self._view["tail"]).expandtabs()
        cursor = len(tail) - self._view["back"]
        start = max(0, cursor - columns + 2)  # a long line scrolls sideways until it is finished
        lines = _new_lines(update).replace("\n", "\r\n")
        # With wrapping off, those two take exactly one row each, whatever their characters' widths.
        bottom = f"\x1b[?7l{tail[start : start + columns - 1]}\r\n{self._status(columns)}\x1b[?7h"
        _write(f"\r\x1b[J{lines}{bottom}\x1b[A\x1b[{cursor - start + 1}G")

    def close(self) -> None:
        tail = printable(self._view["tail"])
        _write(f"\r\x1b[J\x1b[0m\x1b[?7h{tail}" + "\r\n" * bool(tail))

    def _status(self, columns: int) -> str:
        style, holder, hints = _HOLDERS[self._view["keyboard"]]
        session, width = self._session, columns - 1
        name, state = session["id"], self._view["state"] + " read-only" * session["read_only"]
        short = holder.replace(" has the keyboard", " types").replace(" have the keyboard", " type")
        choices = (
            [name, session["route"], state, holder, hints],
            [name, session["route"], state, short, hints],
            [name, session["route"], state, short, "^T ^]"],
            [session["route"], state, short, "^T ^]"],
            [name, state, short, "^T ^]"],
        )
        texts = [printable(" | ".join(parts)) for parts in choices]
        text = next((text for text in texts if len(text) <= width), texts[-1])
        return f"\x1b[{style}m{text[:width].ljust(width)}\x1b[0m"
