"""Tells a dead SSH link from gear that never answers keepalives. ssh alone would hang up on both."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto

from ntm.connect.route import Hop, Route
from ntm.sessions.link import tcp_state
from ntm.sessions.link.hop_logs import HopLogs, Packets

MAX_MISSED = 4
_KEEPALIVE = ("send", 80)  # a global request
_ANSWERS = (("receive", 81), ("receive", 82), ("receive", 3))  # success, failure, and "unimplemented"
_QUIET_INTERVALS = 2  # a hop that answers can be silent for one


class _Habit(Enum):
    UNKNOWN = auto()
    ANSWERS = auto()
    IGNORES = auto()


class _Pulse:
    """Of one hop."""

    def __init__(self) -> None:
        self._habit = _Habit.UNKNOWN
        self._missed = self._missed_since_input = 0

    def note_interval(self, packets: Packets, *, is_heard: bool, awaits_echo: bool) -> None:
        was_asked = self._missed or packets[_KEEPALIVE]
        if was_asked and any(packets[answer] for answer in _ANSWERS):
            self._habit = _Habit.ANSWERS
        elif is_heard and self._missed and self._habit is _Habit.UNKNOWN:
            self._habit = _Habit.IGNORES
        self._missed = 0 if is_heard else self._missed + packets[_KEEPALIVE]
        self._missed_since_input = self._missed_since_input + packets[_KEEPALIVE] if awaits_echo and not is_heard else 0

    @property
    def has_stopped(self) -> bool:
        """One that has not shown its habit yet must have failed to echo a command as well."""
        telling = {_Habit.ANSWERS: self._missed, _Habit.UNKNOWN: self._missed_since_input, _Habit.IGNORES: 0}
        return telling[self._habit] >= MAX_MISSED


class Keepalive:
    def __init__(self, route: Route, logs: HopLogs, interval_s: int, client_pid: int) -> None:
        self._hops, self._logs, self._interval_s, self._client_pid = route.hops, logs, interval_s, client_pid
        self._pulses = {
            index: _Pulse() for index, hop in enumerate(route.hops) if hop.ssh and not hop.ssh.has_own_keepalives
        }
        self._first_ssh = next((index for index, hop in enumerate(route.hops) if hop.ssh), 0)
        self._has_output = self._awaits_echo = False
        self._quiet_intervals = self._unacknowledged_intervals = 0
        self._watching: asyncio.Task[None] | None = None

    def start(self, on_dead: Callable[[Hop], None]) -> None:
        if self._interval_s and self._pulses:
            self._watching = asyncio.create_task(self._watch(on_dead))

    def stop(self) -> None:
        if self._watching:
            self._watching.cancel()
            self._watching = None

    def note_command(self) -> None:
        """Not a password, an answer or a key, after which a live device may work in silence."""
        self._awaits_echo = True

    def note_output(self) -> None:
        self._has_output, self._awaits_echo = True, False

    async def _watch(self, on_dead: Callable[[Hop], None]) -> None:
        while True:
            await asyncio.sleep(self._interval_s)
            self._note_interval()
            stopped = [index for index, pulse in self._pulses.items() if pulse.has_stopped]
            if stopped or await self._is_cut_off():
                on_dead(self._hops[min(stopped, default=self._first_ssh)])
                return

    def _note_interval(self) -> None:
        is_heard, self._has_output = self._has_output, False
        # Whatever is heard of a later hop has come through the earlier ones.
        for index, packets in reversed(list(enumerate(self._logs.take_packets()))):
            is_heard |= any(direction == "receive" for direction, _ in packets)
            if pulse := self._pulses.get(index):
                pulse.note_interval(packets, is_heard=is_heard, awaits_echo=self._awaits_echo)
        self._quiet_intervals = 0 if is_heard else self._quiet_intervals + 1

    async def _is_cut_off(self) -> bool:
        """Gear that ignores keepalives still acknowledges them in TCP. The system would wait a quarter of an hour."""
        is_in_doubt = self._first_ssh in self._pulses and self._quiet_intervals >= _QUIET_INTERVALS
        if is_in_doubt and await asyncio.to_thread(tcp_state.is_retrying, self._client_pid):
            self._unacknowledged_intervals += 1
        else:
            self._unacknowledged_intervals = 0
        return self._unacknowledged_intervals >= MAX_MISSED - 1  # the first keepalive goes after one interval
