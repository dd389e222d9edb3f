"""Bounds how many logins run at once."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from weakref import WeakValueDictionary

from ntm.connect.route import Route

MAX_LOGINS = 32
MAX_LOGINS_BY_ONE_WAY = 8  # sshd starts to drop connections when 10 have not logged in yet


class LoginSlots:
    def __init__(self) -> None:
        self._logins = asyncio.Semaphore(MAX_LOGINS)
        self._by_way: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    @contextlib.asynccontextmanager
    async def slot(self, route: Route) -> AsyncIterator[None]:
        way = next(hop for hop in route.hops if hop.role != "proxy").address
        async with self._by_way.setdefault(way, asyncio.Semaphore(MAX_LOGINS_BY_ONE_WAY)), self._logins:
            yield
