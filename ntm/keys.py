"""Named keys, and the bytes that a VT100 sends for them."""

import re
import string

ENTER = "\r"
INTERRUPT = "\x03"
CLEAR_LINE = "\x15"
# Ctrl-Z runs the pending line before it leaves config mode; Ctrl-O runs it in readline.
RUNS_LINE = frozenset("\r\n\x1a\x0f")
STOPS = (INTERRUPT, "\x1e")
CLEARS_LINE = (CLEAR_LINE, INTERRUPT, "\x18")
ERASES = ("\b", "\x7f")
ADDS_TEXT = ("\t", "\x1b[A", "\x1b[B", "\x10", "\x0e", "\x12", "\x19")  # completion, history and yank
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")

_KEYS = {
    "enter": ENTER,
    "space": " ",
    "tab": "\t",
    "esc": "\x1b",
    "backspace": "\x7f",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    **{f"ctrl-{char}": chr(ord(char.upper()) & 0x1F) for char in string.ascii_lowercase + "@[\\]^_"},
}
_NAMES = {text: name for name, text in reversed(_KEYS.items())}
_SYNONYMS = {"return": "enter", "escape": "esc", "ctrl-shift-6": "ctrl-^"}


def key_text(name: str) -> str | None:
    """What the key sends. Takes the usual spellings: Ctrl+C, ^C, C-c, ArrowUp."""
    name = name.strip().lower().replace("+", "-")
    name = re.sub(r"^(?:\^|c-|control-|ctrl[_ ])(?=.)", "ctrl-", name)
    name = re.sub(r"^arrow[-_ ]?", "", name)
    return _KEYS.get(_SYNONYMS.get(name, name))


def key_name(text: str) -> str | None:
    return _NAMES.get(text)
