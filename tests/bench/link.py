"""Work over a link with round trips of 100 ms, where they and fixed waits outweigh all CPU time."""

import copy
import functools
import os
import sys
import time
from collections.abc import Callable

from tests.bench import outputs
from tests.bench.channels import JsonLines
from tests.bench.contestant import Floor
from tests.bench.link_devices import PAGED_ROWS, SAVED
from tests.bench.measure import Figure, compare, race, require
from tests.bench.peers import package
from tests.bench.races import Trial, login_trial, mac_table, prepared
from tests.bench.report import FLOOR, Amount, Section, limit, ratio
from tests.bench.rig import Rig
from tests.bench.rivals import Library, Netmiko, Scrapli
from tests.bench.subject import Ntm, started, status
from tests.bench.workloads import vlan_lines
from tests.support.distance import ROUND_TRIP_S
from tests.support.home import ROOT

_ROUNDS = 3
_LISTED_ROWS, _PASTED_LINES = 1000, 60
_LESS_ROWS = 20 * 99  # of the 100 on ntm's screen, less keeps one for its marker
_LIKE_THE_FLOOR = 1.1


class _PastingFloor(Floor):
    def paste(self, lines: list[str]) -> float:
        self._enter_line("configure terminal")
        began = time.perf_counter()
        for line in lines:
            self._enter_line(line)
        seconds = time.perf_counter() - began
        self.run("end")
        return seconds

    def _enter_line(self, line: str) -> None:
        self._pty.type(f"{line}\r")
        self._pty.until("(config)#")


class _PastingNtm(Ntm):
    def paste(self, lines: list[str]) -> float:
        self.write("configure terminal")
        seconds, _ = self.write("\n".join(lines))
        self.write("end")
        return seconds


Paster = _PastingFloor | _PastingNtm | Library


def _paste(one: Paster) -> Trial:
    def trial() -> float:
        lines = vlan_lines(_PASTED_LINES)
        seconds = one.paste(lines)
        config = one.run("show running-config")[1]
        applied.extend(lines)
        compare(config[7:-1], applied)  # after the switch's own seven
        return seconds

    applied: list[str] = []
    return trial


def _beside_the_peers(rig: Rig) -> Section:
    peers = {kind.name: kind for kind in (Scrapli, Netmiko) if package(kind.name) in rig.peers}
    field = {name: rig.own(kind(rig)) for name, kind in {FLOOR: _PastingFloor, "ntm": _PastingNtm, **peers}.items()}
    logins = {name: prepared(functools.partial(login_trial, one), one.start) for name, one in field.items()}
    rows = {"100 ms link: login": race(logins, _ROUNDS)}
    listings = {name: prepared(mac_table(one, _LISTED_ROWS), one.enter) for name, one in field.items()}
    rows[f"100 ms link: {_LISTED_ROWS:,} unpaged lines"] = race(listings, 3 * _ROUNDS)
    rows[f"100 ms link: a paste of {_PASTED_LINES} lines"] = race({name: _paste(one) for name, one in field.items()}, 2)
    goals = {FLOOR: _LIKE_THE_FLOOR, Scrapli.name: 1, Netmiko.name: 1}
    return Section(rows, [ratio(name, row, *goal) for name, row in rows.items() for goal in goals.items()])


def _answer(ntm: Ntm) -> float:
    _, question = ntm.call("terminal_write", data="save")
    require(status(question)["state"] == "question", question)
    return _certain(ntm, "y", [SAVED])


def _command(ntm: Ntm) -> float:
    return _certain(ntm, "show version", outputs.SHORT_ANSWERS["show version"])


def _less(ntm: Ntm) -> float:
    return _certain(ntm, f"seq {_LESS_ROWS} | less", [str(number + 1) for number in range(_LESS_ROWS)])


def _all_pages(ntm: Ntm) -> float:
    return _certain(ntm, "show mac address-table", outputs.macs(PAGED_ROWS))


def _certain(ntm: Ntm, data: str, expected: list[str]) -> float:
    seconds, reply = ntm.write(data)
    require("guessed" not in status(reply), reply)
    compare(ntm.whole(reply).split("\n")[1:-1], expected)
    return seconds


# The device, the trial and the most round trips. A target of whole trips allows for the CPU time beside them.
_CASES: dict[str, tuple[str, Callable[[Ntm], float], float]] = {
    "`y` at Huawei's `[Y/N]:`": ("asking", _answer, 2),
    "a command at a counting prompt": ("counting", _command, 1.1),
    "20 pages at the bare `:` of `less`": ("shell", _less, 35),
    "50 pages with a key for all": ("paging", _all_pages, 3),
}


def _in_round_trips(figure: Figure) -> Amount | str:
    return figure if isinstance(figure, str) else Amount(figure / ROUND_TRIP_S, "round trips")


def link(rig: Rig) -> Section:
    folder = rig.home().path
    argv = [sys.executable, "-m", "tests.bench.link_devices", folder, str(rig.device.ssh)]
    ports = rig.own(JsonLines(argv, os.environ | {"PYTHONPATH": str(ROOT)}, folder)).receive()
    far_rig = copy.copy(rig)
    far_rig.device = rig.device._replace(ssh=ports["switch"])
    section, ntm = _beside_the_peers(far_rig), started(rig)
    for case, (device, trial, most) in _CASES.items():
        ntm.open(port=ports[device])
        name, figure = f"100 ms link: {case}", race({case: functools.partial(trial, ntm)}, _ROUNDS)[case]
        section.rows[name] = {"ntm": (trips := _in_round_trips(figure))}
        if isinstance(trips, Amount):
            section.targets.append(limit(name, trips, most))
        ntm.logout()
    return section
