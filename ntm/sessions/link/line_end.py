"""Tells the Telnet relay what Enter is for the device's family, if that family has a wish."""

import contextlib
import os
from pathlib import Path

from ntm import paths
from ntm.connect.launch import line_end_file
from ntm.connect.route import Route
from ntm.dialogue.dialogue import Dialogue


class LineEndLatch:
    """Only the first device on the link speaks Telnet with ntm, and its greeting is gone after the first answer."""

    def __init__(self, route: Route, scratch: Path) -> None:
        self._file = line_end_file(scratch)
        self._is_settled = route.protocol != "telnet"  # on a console, the Telnet server is not the device's

    def before_input(self, dialogue: Dialogue) -> None:
        if self._is_settled:
            return
        if wish := dialogue.line_end:
            with contextlib.suppress(OSError), open(paths.open_private(self._file, os.O_WRONLY), "w") as file:
                file.write(wish)
        self._is_settled = bool(wish) or dialogue.knows_a_prompt
