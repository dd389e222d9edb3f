"""A server's control socket: lists, closes and streams its sessions for this user alone."""

import asyncio
import contextlib
import json
import logging
import os
import shutil
import socket
import struct
import tempfile
from pathlib import Path

from ntm.errors import NtmError
from ntm.operator import client, protocol
from ntm.operator.watcher import serve_watcher
from ntm.service.service import Service


class ControlServer:
    def __init__(self) -> None:
        self._folder: Path | None = None
        self._listening: asyncio.Future[asyncio.Server] | None = None
        self._handlers: set[asyncio.Task[object]] = set()

    def serve(self, service: Service) -> None:
        self._service = service

    def folder(self) -> Path:
        """This server's private folder, with the socket in it. Made for the first session, and again if
        a cleaner of temporary files has taken it."""
        if self._folder is None or not (self._folder / protocol.SOCKET_NAME).exists():
            self._stop_listening()
            root = _private_root()
            list(client.live_sockets([root]))
            self._folder = Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=root))
            listener = socket.socket(socket.AF_UNIX)
            # Under its real name it must already listen, or a client would take it for stale.
            listener.bind(str(draft := self._folder / "new"))
            listener.listen()
            draft.chmod(0o600)
            draft.rename(self._folder / protocol.SOCKET_NAME)
            self._listening = asyncio.ensure_future(asyncio.start_unix_server(self._handle, sock=listener))
        return self._folder

    async def close(self) -> None:
        if self._handlers:
            await asyncio.wait(self._handlers, timeout=0.2)  # lets watchers have the last output
        self._stop_listening()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _stop_listening(self) -> None:
        if self._listening and not self._listening.cancel():
            self._listening.result().close()
        self._listening = None

    async def _handle(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        self._handlers.add(task)
        try:
            if _is_same_user(writer) and (line := await reader.readline()):
                await self._answer(json.loads(line), reader, writer)
        except NtmError as error:
            writer.write(protocol.encode({"error": error.message}))
        except (OSError, ValueError, LookupError, TypeError) as error:
            logging.info("a control connection ended: %s", type(error).__name__)
        finally:
            self._handlers.discard(task)
            writer.close()

    async def _answer(
        self, request: protocol.Message, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        if request["v"] != protocol.VERSION:
            raise NtmError(
                "invalid_argument", "This server is of another ntm version. Use its own `ntm`, or restart it."
            )
        if request["op"] == "list":
            rows = [{**summary._asdict(), "server_pid": os.getpid()} for summary in self._service.summaries()]
            writer.write(protocol.encode({"sessions": rows}))
        elif request["op"] == "attach":
            await serve_watcher(self._service.seat(request["id"]), reader, writer)
        elif request["op"] == "close":
            await self._service.close_for_operator(request["id"])
            writer.write(protocol.encode({"closed": request["id"]}))


def _private_root() -> Path:
    for root in protocol.roots():
        if len(os.fsencode(root)) > protocol.MAX_ROOT_LENGTH:
            continue
        with contextlib.suppress(OSError):
            root.mkdir(mode=0o700)
        if protocol.is_private(root):
            return root
    raise NtmError(
        "policy_denied",
        f"{root} cannot hold the control socket: it must be this user's, with mode 0700 and a path of at most "
        f"{protocol.MAX_ROOT_LENGTH} bytes. Ask the operator to mend it, or to set NETWORK_MCP_RUNTIME_DIR.",
    )


def _is_same_user(writer: asyncio.StreamWriter) -> bool:
    if not hasattr(socket, "SO_PEERCRED"):
        return True  # the private folder is the only guard there
    credentials = writer.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return bool(struct.unpack("3i", credentials)[1] == os.getuid())
