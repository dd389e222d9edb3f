"""Makes up commands, and what each does on the devices."""

from dataclasses import replace
from random import Random

from tests.simulation.device import Job
from tests.simulation.manner import Manner
from tests.simulation.secrets import Secrets

_PAUSES_AFTER = [
    "",
    "",
    "Applying changes:",
    "Collecting statistics: ",
    "Building configuration...",
    "half a li",
    "r9#",
]
_LOOK_ALIKES = ["[section]", "::/0 via core", "PROMPTshow clock", "Flags: <Sync RSync>", "Total: 7 entries, in use: 3%"]


class Jobs(dict[str, Job]):
    def __init__(self, manner: Manner, chance: Random, devices: int, secrets: Secrets | None) -> None:
        self._manner, self._chance, self._devices, self._secrets = manner, chance, devices, secrets

    def read(self, *, may_page: bool = True) -> str:
        chance = self._chance
        look_alike = chance.choice(_LOOK_ALIKES) if chance.random() < 0.3 else ""
        rows = chance.choice([1, 2, 5, 8] if may_page else [1, 2])
        job = Job(**self._pause(), rows=rows, look_alike=look_alike, refused_by=self._refusers())
        if self._manner.key_for_all and may_page:
            job = replace(job, rows=chance.choice([2, 5, 14, 20]), page_s=chance.choice([0, 0.03, 0.7, 3]))
        if self._secrets:
            job = replace(job, secret_lines=(self._secrets.line(), self._secrets.line()))
        return self._add("show", job)

    def change(self) -> str:
        switches_mode = self._chance.random() < 0.3
        return self._add("set", Job(**self._pause(), refused_by=self._refusers(), switches_mode=switches_mode))

    def asking(self) -> str:
        chance = self._chance
        if chance.random() < 0.2:
            return self._add("set", Job(asks_secret=True))
        questions = tuple(chance.choices(self._manner.questions, k=chance.choice([1, 2])))
        return self._add("set", Job(**self._pause(), questions=questions, answer_pause_s=chance.choice([0, 0, 1.3, 3])))

    def paste(self) -> list[str]:
        kinds = [self.change, self.change, self.change, self.read, self.asking, lambda: ""]
        return [self.change(), *(kind() for kind in self._chance.choices(kinds, k=self._chance.randint(1, 3)))]

    def _add(self, verb: str, job: Job) -> str:
        command = f"{verb} item {len(self)}{self._chance.choice(['', '', ' of the long kind'])}"
        if self._secrets and verb == "set" and self._chance.random() < 0.5:
            command += f" password {self._secrets.value()}"
        self[command] = job
        return command

    def _pause(self) -> dict:
        if self._chance.random() < 0.7:
            return {}
        return {"pause_s": self._chance.choice([0.03, 0.7, 3]), "pauses_after": self._chance.choice(_PAUSES_AFTER)}

    def _refusers(self) -> frozenset[int]:
        return frozenset(number for number in range(self._devices) if self._chance.random() < 0.15)
