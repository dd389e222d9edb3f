"""An event loop whose clock jumps to the next timer, so that waiting costs nothing."""

import asyncio
from collections.abc import Coroutine

_MAX_TURNS = 200_000
_MAX_TURNS_AT_ONE_MOMENT = 1000  # asyncio fires a timer up to a nanosecond early, and counts on time to pass
_OVERSHOOT_S = 1e-8  # or rounding could leave the clock just short of a deadline for ever


class _Jumps:
    """Stands where the loop would wait for I/O."""

    def __init__(self) -> None:
        self.now = 0.0
        self._turns = self._busy_turns = 0

    def select(self, timeout: float | None) -> list:
        self._turns += 1
        if timeout is None or self._turns == _MAX_TURNS:
            raise RuntimeError("the run does not end: it spins, or waits for something that cannot come")
        self._busy_turns = 0 if timeout else self._busy_turns + 1
        if timeout or self._busy_turns > _MAX_TURNS_AT_ONE_MOMENT:
            self.now += timeout + _OVERSHOOT_S
        return []


class VirtualLoop(asyncio.BaseEventLoop):
    def __init__(self) -> None:
        super().__init__()
        self._selector = _Jumps()

    def time(self) -> float:
        return self._selector.now

    def stand_still(self, seconds: float) -> None:
        """Time passes while nothing runs, as in a process that was stopped."""
        self._selector.now += seconds

    def run_in_executor(self, _, function, *arguments):
        """A thread would finish at no fixed virtual moment."""
        future = self.create_future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def _process_events(self, _) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def run(main: Coroutine):
    """Unlike asyncio.run, it also fails for an exception in a callback."""
    faults = []
    loop = VirtualLoop()
    loop.set_exception_handler(lambda _, context: faults.append(context.get("exception") or context["message"]))
    try:
        result = loop.run_until_complete(main)
    finally:
        if left := asyncio.all_tasks(loop):
            for task in left:
                task.cancel()
            loop.run_until_complete(asyncio.wait(left))
        loop.close()
    assert not faults, faults
    return result
