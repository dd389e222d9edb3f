"""What a seed picks for the devices and the links of one run."""

from dataclasses import dataclass, replace
from random import Random

from tests.simulation.families import FAMILIES, OFFERS, UNLISTED_QUESTION, Echo, Family, Question


@dataclass(frozen=True)
class Manner:
    family: Family
    echo: Echo
    questions: tuple[Question, ...]
    asks_login: bool
    queries_at_pager: bool  # each marker comes with a request for the cursor's position
    pages_in_mid_line: bool
    log_chance: float  # that a message falls somewhere inside a piece of output
    log_interval_s: float  # between messages that come by the clock; 0 for none
    ends_logs: bool  # a message has its own line end
    repaints: bool  # the line that a message interrupted is drawn again
    key_for_all: str = ""  # that the marker offers
    ignores_key_for_all: bool = False

    @property
    def logs(self) -> bool:
        return bool(self.log_chance or self.log_interval_s)


@dataclass(frozen=True)
class Weather:
    round_trip_s: float
    bytes_per_s: int  # 0 for no limit
    split_chance: float
    stall_chance: float
    drops_at_s: float | None


def pick_manner(chance: Random) -> Manner:
    family = FAMILIES[chance.choice(list(FAMILIES))]
    logs = chance.random() < 0.6
    repaints = bool(family.alarm) or chance.random() < 0.3
    return Manner(
        family=family,
        echo=chance.choice(family.echoes),
        questions=(*family.questions, Question(UNLISTED_QUESTION, takes_one_key=chance.random() < 0.6)),
        asks_login=chance.random() < 0.15,
        queries_at_pager=chance.random() < 0.1,
        pages_in_mid_line=chance.random() < 0.15,
        log_chance=chance.choice([0, 0.1, 0.5]) if logs else 0,
        log_interval_s=chance.choice([0, 0, 0.2, 1.5]) if logs else 0,
        ends_logs=repaints or chance.random() < 0.7,
        repaints=repaints,
    )


def with_key_for_all(manner: Manner, chance: Random) -> Manner:
    offer = chance.choice(OFFERS)
    family = replace(manner.family, marker=offer.marker, erasure=chance.choice(["\r\x1b[K", f"\r{' ' * 80}\r"]))
    return replace(manner, family=family, key_for_all=offer.key, ignores_key_for_all=chance.random() < 0.1)


def pick_weather(chance: Random) -> Weather:
    return Weather(
        round_trip_s=chance.choice([0, 0.02, chance.uniform(0, 0.6)]),
        bytes_per_s=960 if chance.random() < 0.1 else 0,
        split_chance=chance.choice([0, 0.3, 0.7]),
        stall_chance=chance.choice([0, 0, 0.1, 0.3]),
        drops_at_s=chance.uniform(1, 10) if chance.random() < 0.04 else None,
    )
