"""A long link on loopback: a TCP relay that delays the handshake and every byte.

`python -m tests.support.relay ROUND_TRIP_S PORT [HOST]...` prints its own port as JSON, and ends when its stdin does.
"""

import asyncio
import contextlib
import json
import resource
import sys
from collections import deque
from collections.abc import Sequence
from ipaddress import ip_address

_WINDOW_BYTES = 4 << 20  # under way in one direction, as in Linux's largest send buffer
_BACKLOG = 4096
_HANDSHAKE_TRIPS = 1.5  # until the server learns of a connection
_END = b""


class _End(asyncio.Protocol):
    """One of a connection's two sockets. What it receives leaves by its peer, half a round trip later."""

    peer: "_End"

    def __init__(self, delay_s: float) -> None:
        self._delay_s, self._loop = delay_s, asyncio.get_running_loop()
        self._under_way: deque[tuple[float, bytes]] = deque()
        self._bytes_under_way = 0
        self._timer: asyncio.TimerHandle | None = None
        self.transport: asyncio.Transport | None = None
        self.is_writable = False

    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.resume_writing()

    def data_received(self, data: bytes) -> None:
        self._under_way.append((self._loop.time() + self._delay_s, data))
        self._bytes_under_way += len(data)
        if self._bytes_under_way > _WINDOW_BYTES:
            self.transport.pause_reading()
        self.schedule()

    def connection_lost(self, _: Exception | None) -> None:
        self.data_received(_END)

    def pause_writing(self) -> None:
        self.is_writable = False

    def resume_writing(self) -> None:
        self.is_writable = True
        self.peer.schedule()

    def schedule(self) -> None:
        if self._under_way and self.peer.is_writable and not self._timer:
            self._timer = self._loop.call_at(self._under_way[0][0], self._deliver)

    def _deliver(self) -> None:
        self._timer, outlet = None, self.peer.transport
        while self._under_way and self._under_way[0][0] <= self._loop.time():
            data = self._under_way.popleft()[1]
            self._bytes_under_way -= len(data)
            if data == _END:
                outlet.close()
            elif not outlet.is_closing():
                outlet.write(data)
        if self._bytes_under_way <= _WINDOW_BYTES:
            self.transport.resume_reading()
        self.schedule()


class Relay:
    def __init__(self, round_trip_s: float) -> None:
        self._round_trip_s = round_trip_s
        self._servers: list[asyncio.Server] = []
        self._dialling: set[asyncio.Task] = set()

    async def listen(self, target_port: int, hosts: Sequence[str] = ("127.0.0.1",), target_host: str = "") -> int:
        """Returns one port for all the hosts. Each leads to `target_host`, or else to its own address."""
        assert all(ip_address(host).is_loopback for host in filter(None, [*hosts, target_host]))
        port, loop = 0, asyncio.get_running_loop()
        for host in hosts:
            target = target_host or host, target_port
            server = await loop.create_server(lambda target=target: self._accept(*target), host, port, backlog=_BACKLOG)
            self._servers.append(server)
            port = server.sockets[0].getsockname()[1]
        return port

    def close(self) -> None:
        """Connections that stand go on until one of their sides ends."""
        for server in self._servers:
            server.close()
        for task in self._dialling:
            task.cancel()

    def _accept(self, host: str, port: int) -> _End:
        near, far = _End(self._round_trip_s / 2), _End(self._round_trip_s / 2)
        near.peer, far.peer = far, near
        task = asyncio.create_task(self._dial(far, host, port))
        self._dialling.add(task)
        task.add_done_callback(self._dialling.discard)
        return near

    async def _dial(self, far: _End, host: str, port: int) -> None:
        try:
            await asyncio.sleep(_HANDSHAKE_TRIPS * self._round_trip_s)
            with contextlib.suppress(OSError):
                await asyncio.get_running_loop().create_connection(lambda: far, host, port)
        finally:
            if not far.transport and far.peer.transport:
                far.peer.transport.abort()


async def main(round_trip_s: str, port: str, *hosts: str) -> None:
    most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    with contextlib.closing(Relay(float(round_trip_s))) as relay:
        print(json.dumps(await relay.listen(int(port), hosts or ["127.0.0.1"])), flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
