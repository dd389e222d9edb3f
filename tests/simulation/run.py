"""One seed, from the login to the last check."""

import asyncio
import json
import re
from contextlib import nullcontext
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ntm.policy.settings import Policy
from tests.simulation.device import Device
from tests.simulation.jobs import Jobs
from tests.simulation.line import Line
from tests.simulation.manner import Manner, pick_manner, pick_weather, with_key_for_all
from tests.simulation.model import Model
from tests.simulation.referee import Referee, Violation
from tests.simulation.secrets import Secrets
from tests.support import virtual_time
from tests.support.virtual_ntm import VirtualNtm

_STEPS = 5
_WATCHED_SHARE = 5  # one seed in so many runs a second time, with watchers
_SECRETS_SHARE, _SECRETS_SEED = 8, 5  # and one in so many has secrets, watchers and transcripts
_OFFERS_SHARE, _OFFERS_SEED = 7, 3  # and in one of so many, the pager has a key for all
_RANDOM_ID = re.compile(r"\b(sw\d|group)-\w{3}\b")


def check(seed: int, story: list[str] | None = None) -> None:
    """Raises a Violation if a check fails. `story` takes all that happened."""
    story = [] if story is None else story
    virtual_time.run(_play(seed, story, is_watched=False))
    if not seed % _WATCHED_SHARE or _has_secrets(seed):
        watched: list[str] = []
        with TemporaryDirectory() if _has_secrets(seed) else nullcontext() as folder:
            virtual_time.run(_play(seed, watched, is_watched=True, transcripts=folder))
        if _comparable(watched) != _comparable(story):
            story += ["With watchers:", *watched]
            raise Violation("4: a watched run differs from an unwatched one")


def _has_secrets(seed: int) -> bool:
    return seed % _SECRETS_SHARE == _SECRETS_SEED


def has_key_for_all(seed: int) -> bool:
    return seed % _OFFERS_SHARE == _OFFERS_SEED


def _manner_of(seed: int, chance: Random) -> Manner:
    manner = pick_manner(chance)
    return with_key_for_all(manner, Random(-seed)) if has_key_for_all(seed) else manner


def _comparable(story: list[str]) -> list[str]:
    """Each entry starts with its time. What two devices do at the same moment has no order."""
    return sorted(_RANDOM_ID.sub(r"\1", entry) for entry in story)


async def _play(seed: int, story: list[str], *, is_watched: bool, transcripts: str | None = None) -> None:
    chance, loop = Random(seed), asyncio.get_running_loop()

    def note(text: str) -> None:
        story.append(f"{loop.time():8.4f} {text}")

    manner, weather = _manner_of(seed, chance), pick_weather(chance)
    count = 3 if chance.random() < 0.1 else 1
    secrets = Secrets(Random(seed))
    jobs = Jobs(manner, chance, count, secrets if _has_secrets(seed) else None)
    # Each part draws from its own sequence, so that the order of simultaneous events changes nothing.
    devices = [Device(number, manner, jobs, Random(chance.random())) for number in range(count)]
    lines = [Line(device, weather, Random(chance.random()), note) for device in devices]
    referees = [Referee(line, manner) for line in lines]
    ntm = VirtualNtm({f"sw{number}": line for number, line in enumerate(lines)})
    if transcripts:
        ntm.policy = Policy(runtime={"transcripts_enabled": True, "output_dir": transcripts})
    model = Model(ntm, manner, jobs, chance, note)
    shown: list[str] = []
    if await model.open(referees):
        watching = [asyncio.create_task(_watch(ntm, member.id, shown)) for member in model.members if is_watched]
        for _ in range(_STEPS):
            await model.step()
        await model.read_the_rest()
        await asyncio.gather(*watching)
        for member in model.members:
            member.referee.judge_record([record for record in ntm.audit() if record["session_id"] == member.id])
    if transcripts:
        replies = [member.referee.returned for member in model.members]
        secrets.judge(
            {"a reply": replies, "a watcher": shown, "the audit": ntm.audit(), "a file": _events(transcripts)}
        )
    for referee in referees:
        if referee.faults:
            raise Violation(referee.faults[0])


def _events(folder: str) -> list[str]:
    lines = [line for path in Path(folder).glob("*.cast") for line in path.read_text().splitlines()[1:]]
    return [json.loads(line)[2] for line in lines]


async def _watch(ntm: VirtualNtm, session_id: str, shown: list[str]) -> None:
    """Looks at every change, as `ntm attach` does, and with the tools that look without reading."""
    async for update in ntm.seat(session_id).updates():
        status = await ntm.call("session_status", session_id=session_id)
        shown += [update.lines, update.present.tail, status.text]


def describe(seed: int) -> str:
    chance = Random(seed)
    return f"{_manner_of(seed, chance)}\n{pick_weather(chance)}"
