"""Streams one session to one operator. It reads the scrollback at its own pace, so it slows nothing."""

import asyncio
import json
import os
from math import inf

from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.operator.protocol import Message, encode
from ntm.sessions.input.keyboard import Keyboard
from ntm.sessions.session import Session

_RECENT_LINES = 200
_FRAME_S, _FRAME_CHARACTERS = 0.01, 1000  # bulk output is gathered, so that a watcher costs little
_MAX_LAG_LINES = 20_000  # a watcher further behind skips ahead, since it is there to see the present


def describe(session: Session) -> Message:
    now = session.now()
    return {
        "id": session.id,
        "host": session.route.target.name,
        "route": str(session.route),
        "state": session.state(),
        "keyboard": "operator" if session.operator_has_keyboard else "model",
        "read_only": session.read_only,
        "age_s": round(now - session.opened_at),
        "idle_s": 0 if session.calls else round(now - session.used_at),
        "server_pid": os.getpid(),
    }


class Watcher:
    def __init__(self, session: Session, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._session, self._reader, self._writer = session, reader, writer
        self._keyboard: Keyboard | None = None

    async def run(self) -> None:
        self._session.record_if_possible("attach", "ok", "operator")
        tasks = [asyncio.create_task(self._stream()), asyncio.create_task(self._listen())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            self._give_back()

    async def _stream(self) -> None:
        session, scrollback = self._session, self._session.scrollback
        position, sent = max(scrollback.first, scrollback.next - _RECENT_LINES), None
        while True:
            view, update = self._view(), Message()
            if scrollback.next - position > _MAX_LAG_LINES or position < scrollback.first:
                resume = max(scrollback.first, scrollback.next - _RECENT_LINES)
                update["missed"], position = [position, resume - 1], resume
            if piece := next(scrollback.pieces(position, scrollback.next), None):
                update["lines"] = piece[1]
                position += piece[1].count("\n")
            if position < scrollback.next:
                view |= {"tail": "", "back": 0, "closed": None}
            if update or view != sent:
                self._writer.write(encode(update | (sent := view)))
                if view["closed"]:
                    return
                await self._writer.drain()
                is_flowing = position == scrollback.next and len(update.get("lines", "")) > _FRAME_CHARACTERS
                await asyncio.sleep(_FRAME_S if is_flowing else 0)
                continue
            # The state also changes by silence alone.
            settles_in = session.terminal.active_at + session.verdict().silence_s - session.now()
            await session.changed(max(0, settles_in) if view["state"] is State.RUNNING and settles_in < inf else None)

    def _view(self) -> Message:
        session = self._session
        holder = "you" if self._keyboard else "other" if session.operator_has_keyboard else "model"
        return {
            "state": session.state(),
            "keyboard": holder,
            "tail": session.terminal.tail,
            "back": session.terminal.cursor_back,
            "closed": session.close_reason,
        }

    async def _listen(self) -> None:
        while line := await self._reader.readline():
            message = json.loads(line)
            try:
                if message["op"] == "take" and not self._keyboard:
                    self._keyboard = Keyboard(self._session)
                elif message["op"] == "give":
                    self._give_back()
                elif message["op"] == "type" and self._keyboard:
                    await self._keyboard.type(message["text"])
            except NtmError as error:
                self._writer.write(encode({"notice": error.message, "holding": bool(self._keyboard)}))

    def _give_back(self) -> None:
        keyboard, self._keyboard = self._keyboard, None
        if keyboard:
            keyboard.release()
