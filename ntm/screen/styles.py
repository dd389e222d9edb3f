"""Colours and attributes. A style is the arguments of the one SGR sequence that sets it, and "" is none."""

import re
from collections.abc import Iterator
from functools import lru_cache

# Concealed text is left out, since the operator must see all that the model reads.
_ATTRIBUTES = (1, 2, 3, 4, 5, 7, 9)
_RESETS = {22: (1, 2), 23: (3,), 24: (4,), 25: (5,), 27: (7,), 29: (9,), 39: (38,), 49: (48,)}
_FOREGROUND, _BACKGROUND, _UNDERLINE_COLOUR = 38, 48, 58
_COLOUR_LENGTHS = {5: 1, 2: 3}  # from the palette, and red, green and blue
_STYLE = re.compile(r"[0-9;]*")


@lru_cache(maxsize=1024)
def restyled(style: str, arguments: str) -> str:
    """The style after an SGR sequence."""
    settings = _settings(f"{style};{arguments}")
    return ";".join(settings[slot] for slot in sorted(settings))


@lru_cache(maxsize=256)
def background_of(style: str) -> str:
    """What erasing leaves."""
    return _settings(style).get(_BACKGROUND, "")


def sequence_for(style: str) -> str:
    return f"\x1b[0;{style}m" if style and _STYLE.fullmatch(style) else "\x1b[0m"


def _settings(arguments: str) -> dict[int, str]:
    settings: dict[int, str] = {}
    for code, *details in _codes(arguments):
        if code == 0:
            settings.clear()
        elif code == 4 and details == [0]:
            settings.pop(code, None)
        elif code in _ATTRIBUTES:
            settings[code] = str(code)
        elif code in _RESETS:
            settings = {slot: value for slot, value in settings.items() if slot not in _RESETS[code]}
        elif code in (_FOREGROUND, _BACKGROUND):
            if colour := _colour(details):
                settings[code] = f"{code};{colour}"
        elif 30 <= code <= 37 or 90 <= code <= 97:
            settings[_FOREGROUND] = str(code)
        elif 40 <= code <= 47 or 100 <= code <= 107:
            settings[_BACKGROUND] = str(code)
    return settings


def _codes(arguments: str) -> Iterator[list[int]]:
    """Each code with its details, whether colons or semicolons join them."""
    groups = [[int(number or 0) for number in group.split(":")] for group in arguments.split(";")]
    while groups:
        group = groups.pop(0)
        if group in ([_FOREGROUND], [_BACKGROUND], [_UNDERLINE_COLOUR]) and groups:
            count = 1 + _COLOUR_LENGTHS.get(groups[0][0], 0)
            group, groups = group + [detail[0] for detail in groups[:count]], groups[count:]
        yield group


def _colour(details: list[int]) -> str:
    length = _COLOUR_LENGTHS.get(details[0], 0) if details else 0
    if not 0 < length < len(details) or max(values := details[-length:]) > 255:
        return ""
    return ";".join(map(str, [details[0], *values]))
