"""The link between ntm and a simulated device: late, split, slow, stalled or dropped."""

import asyncio
from collections import deque
from collections.abc import Callable
from random import Random

from tests.simulation.device import NO_PAUSE, Device, Waits
from tests.simulation.manner import Weather
from tests.support.virtual_link import VirtualLink

_SERIAL_READ = 16  # what an adapter hands over at a time
_CONGESTED_S = 0.3


class Line(VirtualLink):
    def __init__(self, device: Device, weather: Weather, chance: Random, note: Callable[[str], None]) -> None:
        super().__init__()
        self.device, self._weather, self._chance, self._note = device, weather, chance, note
        self._loop = asyncio.get_running_loop()
        self.on_write: Callable[[str], None] = lambda _: None
        self.delivered = ""
        self.clear_at = 0.0  # when all has arrived that is no message, and no stall is under way
        self.is_dropped = False
        self._down: deque[tuple[float, str]] = deque()
        self._up: deque[str] = deque()
        self._free_at = 0.0

    @property
    def is_idle(self) -> bool:
        """The device has taken all that ntm wrote."""
        # Neither a position nor a Ctrl-C at the prompt changes what it waits for.
        harmless = ("\x1b", "\x03") if self.device.waits is Waits.COMMAND else "\x1b"
        return all(text.startswith(harmless) for text in self._up) and not self.device.has_unread_keys

    @property
    def is_slow(self) -> bool:
        return bool(self._weather.bytes_per_s or self._weather.stall_chance)

    def connected(self) -> None:
        self.device.start(self._from_device, lambda: self._free_at > self._loop.time() + _CONGESTED_S)
        if self._weather.drops_at_s is not None:
            self._loop.call_later(self._weather.drops_at_s, self._drop)

    def write(self, data: bytes) -> None:
        self._note(f"sw{self.device.number} <- {data!r}")
        self.on_write(text := data.decode())
        self._up.append(text)
        self._loop.call_later(self._weather.round_trip_s / 2, self._to_device)

    def _to_device(self) -> None:
        self.device.receive(self._up.popleft())

    def _from_device(self, text: str, is_reply: bool) -> None:
        weather, chance = self._weather, self._chance
        at = max(self._free_at, self._loop.time() + weather.round_trip_s / 2)
        for piece in self._pieces(text):
            stalls = chance.random() < weather.stall_chance
            at += chance.choice([0.04, 0.3, 1.3, 3, 6]) if stalls else chance.uniform(0.00001, 0.0004)
            at += len(piece) / weather.bytes_per_s if weather.bytes_per_s else 0
            self._down.append((at, piece))
            self._loop.call_at(at, self._deliver)
            if is_reply or stalls:
                self.clear_at = at
        self._free_at = at

    def _pieces(self, text: str) -> list[str]:
        cuts = set(range(_SERIAL_READ, len(text), _SERIAL_READ)) if self._weather.bytes_per_s else set()
        while len(text) > 1 and self._chance.random() < self._weather.split_chance:
            cuts.add(self._chance.randrange(1, len(text)))
        allowed = [cut for cut in sorted(cuts) if NO_PAUSE not in text[max(0, cut - 2) : cut + 2]]
        pieces = [text[start:end] for start, end in zip([0, *allowed], [*allowed, len(text)], strict=True)]
        return [piece.replace(NO_PAUSE, "") for piece in pieces if piece]

    def _deliver(self) -> None:
        piece = self._down.popleft()[1]
        if self.is_open:
            self._note(f"sw{self.device.number} -> {piece!r}")
            self.delivered += piece
            self.deliver(piece.encode())

    def _drop(self) -> None:
        self.is_dropped = True
        self.end()
