import pytest

from tests.operator.seat import Seat


@pytest.fixture
async def seat(home):
    """Starts `ntm` with the given arguments in a terminal of its own."""
    seats = []

    def start(*arguments, **options):
        seats.append(Seat(home, *arguments, **options))
        return seats[-1]

    yield start
    for started in seats:
        started.close()


@pytest.fixture
def attach(seat):
    async def start(terminal, *, take=False, **options):
        watcher = seat("attach", terminal.id, **options)
        await watcher.shows_status("^]")
        if take:
            await watcher.take()
        return watcher

    return start
