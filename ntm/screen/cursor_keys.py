"""A program can ask for other codes from the cursor keys."""

import re

_SWITCH = re.compile(r"\x1b(?:\[\?(?:\d+;)*1(?:;\d+)*([hl])|c)")
_APPLICATION_CODES = {f"\x1b[{key}": f"\x1bO{key}" for key in "ABCDHF"}


class CursorKeys:
    def __init__(self) -> None:
        self.are_programs_own = False

    def follow(self, text: str) -> None:
        if switches := _SWITCH.findall(text):
            self.are_programs_own = switches[-1] == "h"

    def code_for(self, key: str) -> str:
        """What a terminal would send for the key, which is given by its usual code."""
        return _APPLICATION_CODES.get(key, key) if self.are_programs_own else key
