"""Lets other clients have the loop in the middle of long work."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
STRETCH_S = 0.003  # of work without a break
_AT_A_TIME = 5


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    now = asyncio.get_running_loop().time
    began = now()
    for item in items:
        if now() - began > STRETCH_S:
            await asyncio.sleep(0)
            began = now()
        yield item


async def gather_paced(work: Callable[[T], Coroutine[Any, Any, R]], items: Iterable[T]) -> list[R]:
    """Like gather, but only a few start in one turn of the loop.

    Cancelled or failed, it ends only once all its tasks have.
    """
    tasks: list[asyncio.Task[R]] = []
    try:
        for item in items:
            if tasks and len(tasks) % _AT_A_TIME == 0:
                await asyncio.sleep(0)
            tasks.append(asyncio.create_task(work(item)))
        return await asyncio.gather(*tasks)
    except BaseException:
        if unfinished := [task for task in tasks if task.cancel()]:
            await asyncio.gather(*unfinished, return_exceptions=True)  # it waits for them even if it is cancelled
        raise
