"""Carries one operator's seat over the control socket."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing

from ntm.operator.drawings import encoded
from ntm.operator.protocol import Message, encode
from ntm.service.seat import Seat, Update


async def serve_watcher(seat: Seat, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """The watcher first says whether it will `draw` or `print`."""
    if not (line := await reader.readline()):
        return
    updates = seat.drawings() if json.loads(line)["op"] == "draw" else seat.updates()
    tasks = [asyncio.create_task(_stream(updates, writer)), asyncio.create_task(_listen(seat, reader))]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await seat.give_back()


async def _stream(updates: AsyncGenerator[Update, None], writer: asyncio.StreamWriter) -> None:
    async with aclosing(updates):
        async for update in updates:
            writer.write(encode(_message(update)))
            await writer.drain()


def _message(update: Update) -> Message:
    message = update.present._asdict()
    if update.missed:
        message["missed"] = [update.missed[0], update.missed[-1]]
    if update.lines:
        message["lines"] = update.lines
    if update.drawings:
        message["drawings"] = list(map(encoded, update.drawings))
    if update.notice:
        message |= {"notice": update.notice, "holding": update.present.keyboard == "you"}
    return message


async def _listen(seat: Seat, reader: asyncio.StreamReader) -> None:
    while line := await reader.readline():
        message = json.loads(line)
        if message["op"] == "take":
            seat.take_keyboard()
            seat.resize(*map(int, message["size"]))
        elif message["op"] == "resize":
            seat.resize(*map(int, message["size"]))
        elif message["op"] == "give":
            await seat.give_back()
        elif message["op"] == "type" and isinstance(message["text"], str):
            seat.type(message["text"])
