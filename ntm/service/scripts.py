"""Works out the lines of each member from `file` and `values`, before any of them is sent one."""

import asyncio
import functools
from dataclasses import dataclass, replace

from ntm.errors import NtmError
from ntm.pacing import paced
from ntm.service import local_files
from ntm.service.values import PLACEHOLDER, Values
from ntm.sessions.input import guard
from ntm.sessions.input.write_order import Origin, Write
from ntm.sessions.session import Session


@dataclass(frozen=True)
class Script:
    file: str | None = None
    from_line: int = 1
    values: str | None = None


async def orders_for(sessions: list[Session], order: Write, script: Script) -> dict[str, Write]:
    values = Values(script.values) if script.values else None
    rows = values.rows_for({session.id: session.host for session in sessions}) if values else {}
    read = functools.cache(local_files.read_lines)
    orders = {}
    async for session in paced(sessions):
        own = order
        if script.file:
            name = script.file.replace("{{host}}", session.host.label)
            path = local_files.allowed_path(name, session.policy)
            lines = await asyncio.to_thread(read, path, session.approval.request.encoding)
            own = replace(order, lines=_from_line(lines, name, script), origin=Origin(name, script.from_line - 1))
        if values:
            own = replace(own, lines=_filled(own.lines, values, rows[session.id]))
        orders[session.id] = own
    if len(sessions) > 1:
        async for session in paced(sessions):
            await _judge(session, orders[session.id])
    return orders


def _from_line(lines: list[str], name: str, script: Script) -> list[str]:
    if script.from_line > len(lines):
        raise NtmError("invalid_argument", f"from_line is {script.from_line}, but {name} has {len(lines)} lines.")
    lines = lines[script.from_line - 1 :]
    if not script.values and (found := PLACEHOLDER.search("\n".join(lines))):
        raise NtmError("invalid_argument", f"Nothing was sent. {name} holds {found[0][:60]}. Fill it in with values.")
    return lines


def _filled(lines: list[str], values: Values, row: dict[str, str]) -> list[str]:
    text = "\n".join(lines)
    if "{{" not in text:
        raise NtmError("invalid_argument", "Nothing was sent. values needs lines with {{column}} in them.")
    return values.filled(text, row).split("\n")


async def _judge(session: Session, order: Write) -> None:
    """Their lines differ, so that the first member's passing says nothing of the others'."""
    try:
        await guard.check_paste(session, session.status, order)
    except NtmError as error:
        session.record.add_if_possible("write", error.code, "model")
        raise NtmError(error.code, f"Nothing was sent to anyone. For {session.host.label}: {error.message}") from None
