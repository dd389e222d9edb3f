import pytest


@pytest.fixture
def attach(seat):
    async def start(terminal, *, take=False, **options):
        watcher = seat("attach", terminal.id, **options)
        await watcher.shows_status("^]")
        if take:
            await watcher.take()
        return watcher

    return start
