"""Each tool: its checked arguments go to the service, and the result comes back as text."""

import asyncio
from typing import Any

from ntm.connect.request import OpenRequest
from ntm.errors import NtmError
from ntm.server import tools
from ntm.server.replies import Reply, compose
from ntm.server.write_arguments import job_of, pattern_of
from ntm.service.reporting import View
from ntm.service.results import Block, Result
from ntm.service.service import Service
from ntm.yaml_file import nearest

_FEW_BLOCKS = 64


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
        reply = await asyncio.to_thread(compose, result) if len(result.blocks) > _FEW_BLOCKS else compose(result)
        result.receipt.note_returned()  # nothing is awaited from here on, so a cancelled call leaves its output unread
        # Output was masked as it came. A message can quote a client's log or the model's own words.
        text = self._service.redacted(reply.text) if reply.has_messages else reply.text
        return Reply(text, reply.is_error, reply.has_messages, result.receipt.note_lost)

    async def open_session(self, request: OpenRequest) -> Result:
        return await self._service.open(request)

    async def reopen_session(self, arguments: tools.ReopenArguments) -> Result:
        return await self._service.reopen(arguments.session_id, arguments.host, arguments.timeout)

    async def terminal_write(self, arguments: tools.WriteArguments, *, approved: bool = False) -> Result:
        return await self._service.write(arguments.session_id, job_of(arguments, approved=approved))

    async def terminal_write_sensitive(self, arguments: tools.SensitiveArguments) -> Result:
        return await self.terminal_write(tools.WriteArguments(**dict(arguments)), approved=True)

    async def terminal_write_secret(self, arguments: tools.SecretArguments) -> Result:
        return await self._service.write_secret(
            arguments.session_id, arguments.entry, inline=arguments.inline, timeout=arguments.timeout
        )

    async def terminal_read(self, arguments: tools.ReadArguments) -> Result:
        view = View(pattern_of(arguments.grep, "grep"), arguments.context, screen=arguments.screen)
        wait_for, pager = pattern_of(arguments.wait_for, "wait_for"), arguments.pager and not arguments.screen
        return await self._service.read(arguments.session_id, arguments.timeout, wait_for, pager, view)

    async def read_output(self, arguments: tools.OutputArguments) -> Result:
        grep = pattern_of(arguments.grep, "grep")
        return await self._service.output(
            arguments.session_id, arguments.offset, arguments.limit, grep, arguments.context
        )

    async def session_status(self, arguments: tools.StatusArguments) -> Result:
        listed = arguments.session_id
        return await (self._service.status(listed) if listed else self._service.overview())

    async def close_session(self, arguments: tools.CloseArguments) -> Result:
        return await self._service.close(arguments.session_id)
