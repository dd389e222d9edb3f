"""Bounds how many logins run at once."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from weakref import WeakValueDictionary

from ntm.connect.route import Route

MAX_LOGINS = 128  # of one call, so that another call waits behind none of them
MAX_LOGINS_BY_ONE_WAY = 8  # sshd starts to drop connections when 10 have not logged in yet
_LOOK_S = 1.0
_SLOW = 2  # times as long as the latest login


class Ways:
    """The logins at each first hop, whichever client they are for."""

    def __init__(self) -> None:
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def slots_for(self, route: Route) -> asyncio.Semaphore:
        return self._slots.setdefault(route.hops[_first_hop(route)].address, asyncio.Semaphore(MAX_LOGINS_BY_ONE_WAY))


class LoginSlots:
    """Of one call. A mute host gives its slots up early, so that it holds up no healthy one."""

    def __init__(self, ways: Ways) -> None:
        self._ways, self._slots = ways, asyncio.Semaphore(MAX_LOGINS)
        self._latest_s = _LOOK_S  # on a busy machine all logins are slow, and more at once would not help

    @contextlib.asynccontextmanager
    async def slot(self, route: Route) -> AsyncIterator[Callable[[int], None]]:
        """What it gives is to be told of each hop that has let the login in."""
        with contextlib.ExitStack() as by_way, contextlib.ExitStack() as of_call:
            for held, slots in ((by_way, self._ways.slots_for(route)), (of_call, self._slots)):
                await slots.acquire()
                held.callback(slots.release)
            began = _now()
            of_call.callback(asyncio.create_task(self._free_if_slow(began, of_call.close)).cancel)

            def note_passed(hop_index: int) -> None:
                if hop_index >= _first_hop(route):
                    by_way.close()

            yield note_passed
            self._latest_s = _now() - began

    async def _free_if_slow(self, began: float, free: Callable[[], None]) -> None:
        while _now() - began < _SLOW * self._latest_s:
            await asyncio.sleep(_LOOK_S)
        free()


def _now() -> float:
    return asyncio.get_running_loop().time()


def _first_hop(route: Route) -> int:
    return next(index for index, hop in enumerate(route.hops) if hop.role != "proxy")
