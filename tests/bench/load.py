"""The sections that weigh the server as well as time it: a huge reply, many idle sessions, a flood."""

import contextlib
import functools
import os
import re
import statistics
import time
from pathlib import Path

from tests.bench import outputs
from tests.bench.contestant import Floor, between
from tests.bench.measure import Wrong, compare, race, require
from tests.bench.races import mac_table, short_commands
from tests.bench.report import FLOOR, Amount, Section, limit, ratio
from tests.bench.rig import Rig
from tests.bench.subject import Ntm, entered, status
from tests.bench.workloads import ask_fleet, open_fleet
from tests.support.client import line_range

_IDLE_SESSIONS, _IDLE_S, _FLOOD_S = 200, 5, 4
_FLAT_MB = 10  # a fifth of the extra output


def _bytes(file: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s+(\d+) kB", file.read_text(), re.MULTILINE)[0]) * 1024


def _reset_peak(ntm: Ntm) -> int:
    """Returns the resident size, from which the kernel's high-water mark now starts."""
    ntm.proc("clear_refs").write_text("5")
    return _bytes(ntm.proc("status"), "VmRSS")


def _peak_mb(ntm: Ntm, before: int) -> float:
    return (_bytes(ntm.proc("status"), "VmHWM") - before) / 1e6


def _cpu_ms(ntm: Ntm) -> float:
    user, system = ntm.proc("stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")


def scale(rig: Rig) -> Section:
    sizes = {"5.7 MB": outputs.BULK, "57 MB": 10 * outputs.BULK}
    growth: dict[str, list[float]] = {size: [] for size in sizes}

    def trial(size: str) -> float:
        command = f"show mac address-table {sizes[size]}"
        with contextlib.closing(Ntm(rig)) as ntm:  # a new server, or memory that it has freed would hide the growth
            ntm.start()
            ntm.enter()
            before = _reset_peak(ntm)
            seconds, reply = ntm.write(command)
            growth[size].append(_peak_mb(ntm, before))
            compare(between(command, ntm.whole(reply)), outputs.macs(sizes[size]))
        return seconds

    floor = rig.own(Floor(rig))
    floor.enter()
    trials = {size: functools.partial(trial, size) for size in sizes}
    times = race(trials | {FLOOR: mac_table(floor, sizes["57 MB"])}, 3)
    rows = {f"{size} reply to a new server": {"ntm": times[size]} for size in sizes}
    rows["57 MB reply to a new server"][FLOOR] = times[FLOOR]
    section = Section(rows, [ratio("57 MB reply", times, "5.7 MB", 11, subject="57 MB")])
    if all(isinstance(times[size], float) for size in sizes):
        small, large = (statistics.median(growth[size]) for size in sizes)
        for size, megabytes in zip(sizes, (small, large), strict=True):
            rows[f"{size} reply, peak memory added"] = {"ntm": Amount(megabytes, "MB")}
        section.targets.append(limit("Flat memory: 57 MB's peak over 5.7 MB's", Amount(large - small, "MB"), _FLAT_MB))
    return section


def idle(rig: Rig) -> Section:
    ntm = entered(rig)  # the first session pays for what all of them share
    before = _bytes(ntm.proc("status"), "VmRSS")
    groups = []
    for _ in range(_IDLE_SESSIONS // len(outputs.FLEET)):
        open_fleet(ntm, outputs.FLEET)
        groups.append(ntm.session)
    time.sleep(1)
    cpu = _cpu_ms(ntm)
    time.sleep(_IDLE_S)
    used = Amount(_cpu_ms(ntm) - cpu, "ms")
    each = Amount((_bytes(ntm.proc("status"), "VmRSS") - before) / _IDLE_SESSIONS / 1000, "kB")
    children = [pid for file in ntm.proc("task").glob("*/children") for pid in file.read_text().split()]
    clients = [_bytes(Path(f"/proc/{pid}/smaps_rollup"), "Pss") / 1000 for pid in children]
    for group in groups:  # all must still be alive
        ntm.session = group
        ask_fleet(ntm, len(outputs.FLEET))
    figures = {"server memory each": each, f"server CPU in {_IDLE_S} s": used}
    figures |= {"each ssh's own memory (PSS)": Amount(statistics.median(clients), "kB")} if clients else {}
    # The kernel counts CPU time in ticks of 10 ms, so one tick cannot be told from none.
    targets = [limit("200 idle sessions, memory each", each, 250), limit("200 idle sessions, CPU", used, 10)]
    return Section({f"200 idle sessions, {name}": {"ntm": figure} for name, figure in figures.items()}, targets)


def flood(rig: Rig) -> Section:
    ntm, floor = entered(rig), rig.own(Floor(rig))
    floor.enter()
    calm = ntm.session
    ntm.open(port=rig.start_device().ssh)  # a second device, or the flood would hold up the first one's answers
    loud, ntm.session = ntm.session, calm

    def lines_so_far() -> int:
        _, reply = ntm.call("read_output", session_id=loud, offset=-2)
        require("lines" in status(reply), reply)
        return line_range(status(reply)["lines"]).stop

    before = _reset_peak(ntm)
    ntm.call("terminal_write", session_id=loud, data="show flood", timeout=0)
    trials = {"ntm": short_commands(ntm), FLOOR: short_commands(floor)}
    samples: dict[str, list[float]] = {name: [] for name in trials}
    began = time.monotonic()
    while time.monotonic() < began + _FLOOD_S or len(samples["ntm"]) < 2:
        for name, trial in trials.items():
            time.sleep(0.005)  # or each command would arrive at the same point in the server's loop
            samples[name].append(trial())
    added, lines = Amount(_peak_mb(ntm, before), "MB"), lines_so_far()
    rate = Amount(lines * 5.7 / outputs.BULK / (time.monotonic() - began), "MB/s")
    time.sleep(0.2)
    if lines_so_far() == lines:
        raise Wrong("the flood had stopped")
    medians = {name: statistics.median(times) for name, times in samples.items()}
    tails = {name: statistics.quantiles(times, n=100, method="inclusive")[-1] for name, times in samples.items()}
    rows = {
        "Command beside a flood": medians,
        "Command beside a flood, 99th percentile": tails,
        "Flood, rate taken in": {"ntm": rate},
        "Flood, peak memory added": {"ntm": added},
    }
    targets = [limit(name, Amount(row["ntm"] * 1000, "ms"), 20) for name, row in list(rows.items())[:2]]
    return Section(rows, [*targets, limit("Flood, peak memory added", added, 30)])
