"""Figures and targets, and the Markdown that shows them."""

import importlib.metadata
import os
import platform
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tests.bench.measure import Figure
from tests.bench.peers import Peer, package

FLOOR = "bare `ssh` (the floor)"
_LOAD_BEFORE = os.getloadavg()[0]


class Amount(NamedTuple):
    value: float
    unit: str


class Target(NamedTuple):
    name: str
    goal: str
    measured: str
    verdict: str


Row = Mapping[str, Figure | Amount]  # by contestant


@dataclass
class Section:
    rows: dict[str, Row]
    targets: list[Target] = field(default_factory=list)


def ratio(name: str, row: Row, other: str, most: float, subject: str = "ntm") -> Target:
    ours, theirs, goal = row[subject], row.get(other), f"at most {most:g} × {other}"
    if not isinstance(ours, float):
        return Target(name, goal, _cell(ours), "**missed**")
    if not isinstance(theirs, float):
        return Target(name, goal, "", "not measured")
    return Target(name, goal, f"{ours / theirs:.3g} ×", "met" if ours <= most * theirs else "**missed**")


def limit(name: str, amount: Amount, most: float) -> Target:
    return Target(
        name, f"at most {most:g} {amount.unit}", _cell(amount), "met" if amount.value <= most else "**missed**"
    )


def markdown(sections: list[Section], peers: dict[str, Peer], absent: dict[str, str]) -> str:
    rows = {name: row for section in sections for name, row in section.rows.items()}
    raced = {name: row for name, row in rows.items() if row.keys() & peers.keys()}
    names = [name for row in raced.values() for name in row]
    labels = {name: f"{name} {peers[package(name)].version}" if package(name) in peers else name for name in names}
    standings = [[label, *(_cell(row.get(name)) for row in raced.values())] for name, label in labels.items()]
    own = [[name, _cell(row["ntm"]), _cell(row.get(FLOOR))] for name, row in rows.items() if name not in raced]
    targets = [target for section in sections for target in section.targets]
    parts = [
        _table("Beside the peers", ["", *raced], standings),
        *(f"{name} was not measured: {why}." for name, why in absent.items()),
        _table("ntm", ["", "ntm", FLOOR], own),
        _table("Targets", ["", "Target", "Measured", "Result"], targets),
        f"## Machine\n\n{_machine()}",
    ]
    return "\n\n".join(filter(None, parts))


def _cell(figure: Figure | Amount | None) -> str:
    if isinstance(figure, float):
        figure = Amount(figure, "s") if figure >= 1 else Amount(figure * 1000, "ms")
    if isinstance(figure, Amount):
        return f"{figure.value:{',.0f' if abs(figure.value) >= 100 else '.3g'}} {figure.unit}"
    return figure or ""


def _table(title: str, header: list[str], rows: Sequence[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([f"## {title}\n", *lines]) if rows else ""


def _machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    ssh = subprocess.run(["ssh", "-V"], capture_output=True, text=True, timeout=10).stderr.split()[0]
    packages = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("ntm", "mcp", "asyncssh"))
    return (
        f"{processor[1] if processor else platform.machine()}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, "
        f"{platform.system()} {platform.release()}; load average {_LOAD_BEFORE:.1f} before the run.\n"
        f"Python {platform.python_version()}, {ssh}, {packages}. Times are medians unless a row says otherwise."
    )
