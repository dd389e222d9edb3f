"""Interleaved sampling, and the checks that keep a wrong answer from counting as a time."""

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping

Figure = float | str  # a median in seconds, or what went wrong


class Wrong(Exception):
    pass


FAULTS = (Wrong, OSError, subprocess.SubprocessError)


def describe(error: Exception) -> str:
    return " ".join(str(error).split()).replace("|", "/")[:160]


def require(condition: object, reply: object) -> None:
    if not condition:
        raise Wrong(f"wrong: {reply}")


def compare(found: list[str], expected: list[str]) -> None:
    if found == expected:
        return
    if 0 < len(found) < len(expected) and (found[0] == expected[0] or found[-1] == expected[-1]):
        raise Wrong(f"cut: {len(found):,} of {len(expected):,} lines")
    odd = next((line for line, wanted in zip(found, expected, strict=False) if line != wanted), found[-1:])
    raise Wrong(f"wrong: {len(found):,} lines for {len(expected):,}, at {odd!r}")


def race(trials: Mapping[str, Callable[[], float]], rounds: int, burst: int = 1) -> dict[str, Figure]:
    """Each trial returns its own time, since it checks its answer off the clock. One fault disqualifies it.

    An untimed round comes first, and each round starts with the next contestant. A turn is up to `burst` trials
    or a quarter of a second, so that the fast get many samples and the slow do not stretch the run.
    """
    names = list(trials)
    samples: dict[str, list[float]] = {name: [] for name in names}
    faults: dict[str, str] = {}
    for number in range(rounds + 1):
        for name in names[number % len(names) :] + names[: number % len(names)]:
            deadline = time.monotonic() + 0.25
            for _ in range(0 if name in faults else burst):
                try:
                    samples[name] += [trials[name]()] * (number > 0)
                except FAULTS as error:
                    faults[name] = describe(error)
                if name in faults or time.monotonic() > deadline:
                    break
    return {name: faults[name] if name in faults else statistics.median(samples[name]) for name in names}
