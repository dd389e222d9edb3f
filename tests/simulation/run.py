"""One seed, from the login to the last check."""

import asyncio
import re
from random import Random

from tests.simulation.device import Device
from tests.simulation.jobs import Jobs
from tests.simulation.line import Line
from tests.simulation.manner import pick_manner, pick_weather
from tests.simulation.model import Model
from tests.simulation.referee import Referee, Violation
from tests.support import virtual_time
from tests.support.virtual_ntm import VirtualNtm

_STEPS = 5
_WATCHED_SHARE = 5  # one seed in so many runs a second time, with watchers
_RANDOM_ID = re.compile(r"\b(sw\d|group)-\w{3}\b")


def check(seed: int, story: list[str] | None = None) -> None:
    """Raises a Violation if a check fails. `story` takes all that happened."""
    story = [] if story is None else story
    virtual_time.run(_play(seed, story, is_watched=False))
    if not seed % _WATCHED_SHARE:
        watched: list[str] = []
        virtual_time.run(_play(seed, watched, is_watched=True))
        if _comparable(watched) != _comparable(story):
            story += ["With watchers:", *watched]
            raise Violation("4: a watched run differs from an unwatched one")


def _comparable(story: list[str]) -> list[str]:
    """Each entry starts with its time. What two devices do at the same moment has no order."""
    return sorted(_RANDOM_ID.sub(r"\1", entry) for entry in story)


async def _play(seed: int, story: list[str], *, is_watched: bool) -> None:
    chance, loop = Random(seed), asyncio.get_running_loop()

    def note(text: str) -> None:
        story.append(f"{loop.time():8.4f} {text}")

    manner, weather = pick_manner(chance), pick_weather(chance)
    count = 3 if chance.random() < 0.1 else 1
    jobs = Jobs(manner, chance, count)
    # Each part draws from its own sequence, so that the order of simultaneous events changes nothing.
    devices = [Device(number, manner, jobs, Random(chance.random())) for number in range(count)]
    lines = [Line(device, weather, Random(chance.random()), note) for device in devices]
    referees = [Referee(line, manner) for line in lines]
    ntm = VirtualNtm({f"sw{number}": line for number, line in enumerate(lines)})
    model = Model(ntm, manner, jobs, chance, note)
    if await model.open(referees):
        watching = [asyncio.create_task(_watch(ntm, member.id)) for member in model.members if is_watched]
        for _ in range(_STEPS):
            await model.step()
        await model.read_the_rest()
        await asyncio.gather(*watching)
        for member in model.members:
            member.referee.judge_record([record for record in ntm.audit() if record["session_id"] == member.id])
    for referee in referees:
        if referee.faults:
            raise Violation(referee.faults[0])


async def _watch(ntm: VirtualNtm, session_id: str) -> None:
    """Looks at every change, as `ntm attach` does, and with the tools that look without reading."""
    async for _ in ntm.seat(session_id).updates():
        await ntm.call("session_status", session_id=session_id)


def describe(seed: int) -> str:
    chance = Random(seed)
    return f"{pick_manner(chance)}\n{pick_weather(chance)}"
