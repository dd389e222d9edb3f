"""Puts a simulated device at the far end of a long link, with no socket, so that it works in virtual time."""

import asyncio
from collections import deque
from collections.abc import Callable

from ntm.demo.ssh_server import Device
from ntm.demo.switch import Switch

ROUND_TRIP_S = 0.1


def _delayed(deliver: Callable[[bytes], object], delay_s: float) -> Callable[[bytes], None]:
    under_way: deque[bytes] = deque()  # timers for the same moment have no order

    def send(data: bytes) -> None:
        under_way.append(data)
        asyncio.get_running_loop().call_later(delay_s, lambda: deliver(under_way.popleft()))

    return send


def far(device: Switch | Device, round_trip_s: float = ROUND_TRIP_S) -> Device:
    async def serve(read, write) -> None:
        arrived: asyncio.Queue[bytes] = asyncio.Queue()
        send_up = _delayed(arrived.put_nowait, round_trip_s / 2)

        async def carry_input() -> None:
            while True:
                send_up(await read())

        carrying = asyncio.create_task(carry_input())
        try:
            await getattr(device, "serve", device)(arrived.get, _delayed(write, round_trip_s / 2))
            await asyncio.sleep(round_trip_s)  # its last words are still under way
        finally:
            carrying.cancel()

    return serve
