"""What each tool does: checked arguments in, blocks of a reply out."""

import asyncio
import functools
import time
from collections.abc import Awaitable, Callable
from typing import Any

from ntm import keys
from ntm.arguments import split_list
from ntm.connect import serial_ports
from ntm.connect.request import OpenRequest
from ntm.credentials import stores
from ntm.credentials.entries import canonical_entry
from ntm.errors import NtmError
from ntm.masking import redaction
from ntm.server import tools
from ntm.server.blocks import Block, View, blocks_of
from ntm.server.replies import Reply, compose
from ntm.service import fleet
from ntm.service.opening import open_sessions
from ntm.service.registry import Registry
from ntm.sessions.input.secret_writing import write_secret
from ntm.sessions.input.write_order import BREAK, Write, split_lines
from ntm.sessions.input.writing import write
from ntm.sessions.outcome import Outcome
from ntm.sessions.output import excerpt, search
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.output.reading import read
from ntm.sessions.session import Session
from ntm.yaml_file import nearest


class Handlers:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    async def call(self, name: str, given: dict[str, Any]) -> Reply:
        try:
            if name not in tools.TOOLS:
                raise NtmError(
                    "invalid_argument", f"No such tool. The nearest is {nearest(name[:60], list(tools.TOOLS))}."
                )
            reply: Reply = await getattr(self, name)(tools.TOOLS[name].arguments.parse(given))
        except NtmError as error:
            reply = compose([Block(error=error)], None)
        if reply.has_messages:
            # Output was masked as it came. A message can quote a client's log or the model's own words.
            return reply._replace(text=redaction.redact(reply.text, self._registry.vault.distinctive))
        return reply

    async def open_session(self, request: OpenRequest) -> Reply:
        outcomes = await open_sessions(self._registry, request)
        group = None
        if len(outcomes) > 1:
            ids = [outcome.session.id for outcome in outcomes if outcome.session]
            group = self._registry.add_group(ids) if ids else "none"
        return compose(await blocks_of(outcomes, View(), compare=bool(group)), group)

    async def terminal_write(self, arguments: tools.WriteArguments, *, approved: bool = False) -> Reply:
        if arguments.diff and arguments.grep:
            raise NtmError("invalid_argument", "Give grep or diff, not both.")
        view = View(_pattern(arguments.grep, "grep"), arguments.context, diff=arguments.diff)
        order, ids = _order(arguments, approved), self._registry.members(arguments.session_id)
        if self._group(arguments.session_id, ids):
            outcomes = await fleet.write_to_group(self._registry, ids, order)
        else:
            outcomes = await fleet.on_each(self._registry, ids, lambda session: write(session, order))
        return await self._reply(arguments.session_id, outcomes, view)

    async def terminal_write_sensitive(self, arguments: tools.SensitiveArguments) -> Reply:
        return await self.terminal_write(tools.WriteArguments(**dict(arguments)), approved=True)

    async def terminal_write_secret(self, arguments: tools.SecretArguments) -> Reply:
        entry = canonical_entry(arguments.entry)
        lookup = functools.cache(lambda: asyncio.ensure_future(stores.look_up(entry)))  # one for a whole group
        action = functools.partial(
            write_secret, entry=entry, look_up=lookup, inline=arguments.inline, timeout=arguments.timeout
        )
        run = fleet.end_line_on_each if arguments.inline else fleet.on_each
        outcomes = await run(self._registry, self._registry.members(arguments.session_id), action)
        return await self._reply(arguments.session_id, outcomes, View())

    async def terminal_read(self, arguments: tools.ReadArguments) -> Reply:
        view = View(_pattern(arguments.grep, "grep"), arguments.context, screen=arguments.screen)
        wait_for = _pattern(arguments.wait_for, "wait_for")
        action = functools.partial(
            read, timeout=arguments.timeout, wait_for=wait_for, pager=arguments.pager and not arguments.screen
        )
        return await self._reply(arguments.session_id, await self._on_each(arguments.session_id, action), view)

    async def read_output(self, arguments: tools.OutputArguments) -> Reply:
        pattern = _pattern(arguments.grep, "grep")

        async def lines_of(session: Session) -> Excerpt:
            stop = session.scrollback.next + bool(session.terminal.tail.strip())
            start = max(1, arguments.offset if arguments.offset >= 0 else stop + arguments.offset)
            if pattern:
                limit = arguments.limit or MAX_LINES
                found = await search.grep(session, range(start, stop), pattern, arguments.context, limit=limit)
            else:
                found = excerpt.from_line(session, start, start + arguments.limit if arguments.limit else stop)
            found.keys["total"] = stop - 1
            return found

        return await self._describe(arguments.session_id, lines_of)

    async def session_status(self, arguments: tools.StatusArguments) -> Reply:
        if arguments.session_id:
            return await self._describe(arguments.session_id, _status)
        registry = self._registry
        rows = [f"{session.id} {session.state()} {session.route}" for session in registry.live()]
        rows += [f"{name} group of {len(ids)}" for name, ids in registry.groups.items()]
        rows += [
            f"{session.id} closed {session.close_reason}" for session in registry.sessions.values() if session.is_closed
        ][-10:]
        try:
            rows += [
                f"serial port {port}"
                for port in await asyncio.to_thread(serial_ports.list_ports, registry.load_settings()[0])
            ]
        except NtmError as error:
            rows.append(error.message)
        return compose([Block(keys={"sessions": len(registry.live())}, excerpt=Excerpt.of_rows(rows))], None)

    async def close_session(self, arguments: tools.CloseArguments) -> Reply:
        async def close(session: Session) -> Outcome:
            session.close("closed_by_model", "model")
            assert session.closing
            await asyncio.shield(session.closing)
            return Outcome(session, session.state())

        return await self._reply(arguments.session_id, await self._on_each(arguments.session_id, close), View())

    async def _on_each(self, listed: str, action: fleet.Action) -> list[Outcome]:
        return await fleet.on_each(self._registry, self._registry.members(listed), action)

    def _group(self, listed: str, members: list[Any]) -> str | None:
        names = split_list(listed)
        if len(names) == 1 and names[0] in self._registry.groups:
            return names[0]
        return "list" if len(members) > 1 else None

    async def _reply(self, listed: str, outcomes: list[Outcome], view: View) -> Reply:
        group = self._group(listed, outcomes)
        return compose(await blocks_of(outcomes, view, compare=bool(group)), group)

    async def _describe(self, listed: str, excerpt_of: Callable[[Session], Awaitable[Excerpt]]) -> Reply:
        """For the tools that look without reading: nothing counts as returned."""

        async def look(session: Session) -> Outcome:
            return Outcome(session, session.state(), excerpt=await excerpt_of(session))

        return await self._reply(listed, await self._on_each(listed, look), View())


async def _status(session: Session) -> Excerpt:
    now = session.now()
    rows = [
        f"route: {session.route}",
        f"opened: {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(time.time() - (now - session.opened_at)))}",
        f"read_only: {str(session.read_only).lower()}",
        f"keyboard: {'operator' if session.operator_has_keyboard else 'model'}",
        f"lines: {session.scrollback.next - 1} finished, {session.scrollback.next - session.unread_from} unread",
        f"current line: {session.terminal.tail}",
        *([f"warnings: {','.join(session.warnings)}"] if session.warnings else []),
        *([f"transcript: {session.transcript.path}"] if session.transcript else []),
    ]
    return Excerpt.of_rows(rows)


def _pattern(source: str | None, argument: str) -> Pattern | None:
    return Pattern(source, argument) if source else None


def _order(arguments: tools.WriteArguments, approved: bool) -> Write:
    data, enter, key = arguments.data, arguments.enter, None
    if arguments.key and data:
        raise NtmError("invalid_argument", "Give data or key, not both.")
    if arguments.key:
        key = BREAK if arguments.key.strip().lower() == BREAK else keys.key_text(arguments.key)
        if key is None and len(arguments.key) > 1:
            raise NtmError("invalid_argument", f"Unknown key. {tools.WriteArguments.model_fields['key'].description}")
        data, enter = None if key else arguments.key, False
    if data is not None and len(data) == 1 and keys.CONTROL.match(data) and data not in "\r\n":
        data, key = None, data  # a lone control character is a key, and gets no Enter
    if key is None and (data is None or not (data or enter)):
        raise NtmError("invalid_argument", 'Give data or key. data="" is a bare Enter.')
    lines, ends_in_break = ([], False) if data is None else split_lines(data)
    return Write(
        lines,
        enter or ends_in_break,
        key,
        arguments.timeout,
        _pattern(arguments.wait_for, "wait_for"),
        arguments.pager,
        arguments.stop_on_error,
        arguments.force,
        approved,
        arguments.allow_plaintext_password,
    )
