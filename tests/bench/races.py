"""The sections in which ntm, the floor and the peers all take part."""

import functools
import itertools
import time
from collections.abc import Callable, Iterable

from tests.bench import outputs
from tests.bench.contestant import Contestant, Floor, Server
from tests.bench.measure import Figure, race
from tests.bench.peers import package
from tests.bench.report import FLOOR, Section, ratio
from tests.bench.rig import Rig
from tests.bench.rivals import RIVALS
from tests.bench.subject import Ntm

Trial = Callable[[], float]


def _field(rig: Rig) -> dict[str, Contestant]:
    kinds = {FLOOR: Floor, "ntm": Ntm, **{name: kind for name, kind in RIVALS.items() if package(name) in rig.peers}}
    return {name: rig.own(kind(rig)) for name, kind in kinds.items()}


def prepared(trial: Trial, *steps: Callable[[], None]) -> Trial:
    """The steps run in the warm-up, where a fault costs only this contestant its figure."""
    pending = list(steps)

    def run() -> float:
        while pending:
            pending.pop(0)()
        return trial()

    return run


def short_commands(contestant: Contestant) -> Trial:
    """Two commands in turn, so that a late answer to one cannot pass for the other's."""
    turns = itertools.cycle(outputs.SHORT_ANSWERS.items())
    return lambda: contestant.checked(*next(turns))


def mac_table(contestant: Contestant, count: int) -> Trial:
    return functools.partial(contestant.checked, f"show mac address-table {count}", outputs.macs(count))


def _race_in_session(rig: Rig, trial: Callable[[Contestant], Trial], rounds: int, burst: int = 1) -> dict[str, Figure]:
    return race({name: prepared(trial(one), one.start, one.enter) for name, one in _field(rig).items()}, rounds, burst)


def _fastest(row: dict[str, Figure], names: Iterable[str], default: str) -> str:
    """A peer whose answer was cut or wrong has no time to beat."""
    return min((name for name in names if isinstance(row.get(name), float)), key=row.__getitem__, default=default)


def command(rig: Rig) -> Section:
    row = _race_in_session(rig, short_commands, rounds=10, burst=50)
    scrapli = _fastest(row, (name for name in row if package(name) == "scrapli"), "scrapli")
    targets = [ratio("One command", row, "expty-mcp", 0.1), ratio("One command", row, scrapli, 1)]
    return Section({"One command": row}, targets)


def login_trial(one: Contestant) -> float:
    seconds = one.login()
    short_commands(one)()  # the session must work
    one.logout()
    return seconds


def login(rig: Rig) -> Section:
    field = {name: one for name, one in _field(rig).items() if one.keeps_session}
    row = race({name: prepared(functools.partial(login_trial, one), one.start) for name, one in field.items()}, 9)
    return Section({"Login": row}, [ratio("Login", row, FLOOR, 2)])


def bulk(rig: Rig) -> Section:
    row = _race_in_session(rig, lambda one: mac_table(one, outputs.BULK), rounds=7)
    fastest = _fastest(row, RIVALS, "the fastest peer")
    targets = [ratio("5.7 MB reply", row, FLOOR, 2), ratio("5.7 MB reply", row, fastest, 1)]
    return Section({"5.7 MB reply": row}, targets)


def start(rig: Rig) -> Section:
    def trial(server: Server) -> float:
        began = time.perf_counter()
        server.start()
        seconds = time.perf_counter() - began
        server.close()
        return seconds

    row = race({name: functools.partial(trial, one) for name, one in _field(rig).items() if isinstance(one, Server)}, 7)
    return Section({"Start to `tools/list`": row}, [ratio("Start to `tools/list`", row, "expty-mcp", 1)])
