"""Links with no program and no socket behind them."""

import asyncio

from ntm.demo.ssh_server import Device
from ntm.sessions.link.protocol import Ending, Listener


class VirtualLink:
    """Connected from the start, like a console port. A subclass says what becomes of the bytes."""

    unsent_bytes = 0

    def __init__(self) -> None:
        self.is_open = True

    def connected(self) -> None:
        raise NotImplementedError

    def deliver(self, data: bytes) -> None:
        """Now and then in two batches, as a PTY does with much output."""
        if len(data) % 3 == 0 and (end := data.rfind(b"\n", 0, -1) + 1):
            self.deliver_batch(data[:end])
            data = data[end:]
        if self._listener:
            self._listener.on_output(data)

    def deliver_batch(self, data: bytes) -> None:
        self._listener.on_output(data, goes_on=True)

    def end(self) -> None:
        if self.is_open:
            self._listener.on_end()

    def start(self, listener: Listener) -> None:
        self._listener = listener
        listener.on_connected()
        self.connected()

    def read_waiting(self) -> None:
        pass

    def resize(self, columns: int, rows: int) -> None:
        pass

    def discard_unsent(self) -> int:
        return 0

    def check_break(self) -> None:
        pass

    async def send_break(self) -> None:
        pass

    def hang_up(self) -> None:
        self.is_open, self._listener = False, None

    async def explain_end(self) -> Ending:
        return Ending()

    async def close(self) -> None:
        pass


class DirectLink(VirtualLink):
    """Leads to a device that is written for the lab, such as the switch or a script."""

    def __init__(self, device: Device) -> None:
        super().__init__()
        self._serve = getattr(device, "serve", device)
        self._input: asyncio.Queue[bytes] = asyncio.Queue()
        self._output = b""

    def connected(self) -> None:
        self._task = asyncio.create_task(self._serve(self._input.get, self._from_device))
        self._task.add_done_callback(self._on_done)

    def write(self, data: bytes) -> None:
        if data:
            self._input.put_nowait(data)

    def read_waiting(self) -> None:
        data, self._output = self._output, b""
        if data and self.is_open:
            self.deliver(data)

    def _from_device(self, data: bytes) -> None:
        self._output += data
        asyncio.get_running_loop().call_soon(self.read_waiting)

    def _on_done(self, task: asyncio.Task) -> None:
        if not task.cancelled():
            task.result()
            self.read_waiting()
            self.end()
