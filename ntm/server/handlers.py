"""Each tool: its checked arguments go to the service, and the result comes back as text."""

from typing import Any

from ntm import keys
from ntm.connect.request import OpenRequest
from ntm.errors import NtmError
from ntm.server import tools
from ntm.server.replies import Reply, compose
from ntm.service.reporting import View
from ntm.service.results import Block, Result
from ntm.service.service import Service
from ntm.sessions.input.write_order import BREAK, Write, split_lines
from ntm.sessions.output.patterns import Pattern
from ntm.yaml_file import nearest


class Handlers:
    def __init__(self, service: Service) -> None:
        self._service = service

    async def call(self, name: str, given: dict[str, Any]) -> Reply:
        try:
            if name not in tools.TOOLS:
                raise NtmError(
                    "invalid_argument", f"No such tool. The nearest is {nearest(name[:60], list(tools.TOOLS))}."
                )
            result: Result = await getattr(self, name)(tools.TOOLS[name].arguments.parse(given))
        except NtmError as error:
            result = Result([Block(error=error)])
        reply = compose(result)
        # Output was masked as it came. A message can quote a client's log or the model's own words.
        return reply._replace(text=self._service.redacted(reply.text)) if reply.has_messages else reply

    async def open_session(self, request: OpenRequest) -> Result:
        return await self._service.open(request)

    async def terminal_write(self, arguments: tools.WriteArguments, *, approved: bool = False) -> Result:
        if arguments.diff and arguments.grep:
            raise NtmError("invalid_argument", "Give grep or diff, not both.")
        view = View(_pattern(arguments.grep, "grep"), arguments.context, diff=arguments.diff)
        return await self._service.write(arguments.session_id, _order(arguments, approved), view)

    async def terminal_write_sensitive(self, arguments: tools.SensitiveArguments) -> Result:
        return await self.terminal_write(tools.WriteArguments(**dict(arguments)), approved=True)

    async def terminal_write_secret(self, arguments: tools.SecretArguments) -> Result:
        return await self._service.write_secret(
            arguments.session_id, arguments.entry, inline=arguments.inline, timeout=arguments.timeout
        )

    async def terminal_read(self, arguments: tools.ReadArguments) -> Result:
        view = View(_pattern(arguments.grep, "grep"), arguments.context, screen=arguments.screen)
        wait_for, pager = _pattern(arguments.wait_for, "wait_for"), arguments.pager and not arguments.screen
        return await self._service.read(arguments.session_id, arguments.timeout, wait_for, pager, view)

    async def read_output(self, arguments: tools.OutputArguments) -> Result:
        grep = _pattern(arguments.grep, "grep")
        return await self._service.output(
            arguments.session_id, arguments.offset, arguments.limit, grep, arguments.context
        )

    async def session_status(self, arguments: tools.StatusArguments) -> Result:
        listed = arguments.session_id
        return await (self._service.status(listed) if listed else self._service.overview())

    async def close_session(self, arguments: tools.CloseArguments) -> Result:
        return await self._service.close(arguments.session_id)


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
        _pattern(arguments.allow_output, "allow_output"),
    )
