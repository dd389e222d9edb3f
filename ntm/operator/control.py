"""The daemon's side of `ntm ls`, `ntm open` and `ntm attach GROUP`."""

import asyncio
import os

from ntm.connect.request import OpenRequest
from ntm.errors import NtmError
from ntm.operator.protocol import Message, encode
from ntm.service.feed import Feed, News
from ntm.service.results import Summary
from ntm.service.service import Service


def rows_of(summaries: list[Summary]) -> list[Message]:
    return [{**summary._asdict(), "server_pid": os.getpid()} for summary in summaries]


async def send_feed(feed: Feed, writer: asyncio.StreamWriter) -> None:
    turn = asyncio.Lock()  # or each of a thousand sessions would queue a piece for a watcher that has stopped

    async def tell(news: News) -> None:
        async with turn:
            writer.write(encode(news._asdict()))
            await writer.drain()

    await feed.run(tell)


async def open_by_hand(service: Service, arguments: Message, writer: asyncio.StreamWriter) -> None:
    """The session is the operator's until this is cancelled."""
    try:
        session_id = await service.open_for_operator(OpenRequest.parse(dict(arguments)))
    except NtmError as error:
        raise NtmError(error.code, service.redacted(error.message)) from None
    writer.write(encode({"session": service.summary(session_id)._asdict()}))
    try:
        await asyncio.Event().wait()
    finally:
        writer.write(encode(service.prospect(session_id)._asdict()))
