"""Pagers other than the simulated switch's own."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from ntm.demo.line_editor import LineEditor


@dataclass(frozen=True)
class Pager:
    marker: str
    key_for_all: str = ""
    page_s: float = 0  # that each page takes after the key for all, while Ctrl-C can stop them
    rows: int = 20

    async def show(self, editor: LineEditor, lines: Sequence[str]) -> None:
        key = " "
        for start in range(0, len(lines), self.rows):
            if start and key == " ":
                editor.say(self.marker.replace("\r\n", "\n"))
                key = await editor.key()
                editor.say("\r\x1b[K")
            if key not in (" ", self.key_for_all) or (key != " " and await self._is_stopped(editor)):
                return
            editor.say("".join(f"{line}\n" for line in lines[start : start + self.rows]))

    async def _is_stopped(self, editor: LineEditor) -> bool:
        if self.page_s:
            with contextlib.suppress(TimeoutError):
                return await asyncio.wait_for(editor.key(), self.page_s) == "\x03"
        return False
