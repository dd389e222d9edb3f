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
_COLD = "ntm (no daemon yet)"


def _field(rig: Rig) -> dict[str, Contestant]:
    kinds = {FLOOR: Floor, "ntm": Ntm, **{name: kind for name, kind in RIVALS.items() if package(name) in rig.peers}}
    return {name: rig.own(kind(rig)) for name, kind in kinds.items()}


class _WithLastingDaemon(Ntm):
    def __init__(self, rig: Rig) -> None:
        super().__init__(rig)
        rig.cleanup.callback(self.home.stop_daemons)

    def close(self) -> None:
        Server.close(self)


def _field_with_daemon(rig: Rig) -> dict[str, Contestant]:
    field = _field(rig)
    return field | {"ntm": rig.own(_WithLastingDaemon(rig)), _COLD: field["ntm"]}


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
    targets = [ratio("One command", row, "expty-mcp", 0.05), ratio("One command", row, "scrapli", 0.9)]
    targets.append(ratio("One command", row, "scrapli (libssh2)", 1))
    return Section({"One command": row}, targets)


def login_trial(one: Contestant) -> float:
    seconds = one.login()
    short_commands(one)()  # the session must work
    one.logout()
    return seconds


def login(rig: Rig) -> Section:
    field = {name: one for name, one in _field(rig).items() if one.keeps_session}
    row = race({name: prepared(functools.partial(login_trial, one), one.start) for name, one in field.items()}, 9)
    return Section({"Login": row}, [ratio("Login", row, FLOOR, 1.5)])


def first_login(rig: Rig) -> Section:
    """Of a client that has just started, and calls at once."""

    def trial(one: Contestant) -> float:
        one.start()
        seconds = login_trial(one)
        one.close()
        return seconds

    field = {name: one for name, one in _field_with_daemon(rig).items() if name in (FLOOR, "ntm", _COLD, "expty-mcp")}
    row = race({name: functools.partial(trial, one) for name, one in field.items()}, 9)
    name = "Login as a client's first call"
    targets = [ratio(name, row, FLOOR, 1.5), ratio(name, row, "expty-mcp", 1)]
    return Section({name: row}, [*targets, ratio(f"{name}, with no daemon yet", row, FLOOR, 1.5, subject=_COLD)])


def bulk(rig: Rig) -> Section:
    row = _race_in_session(rig, lambda one: mac_table(one, outputs.BULK), rounds=7)
    fastest = _fastest(row, RIVALS, "the fastest peer")
    targets = [
        ratio("5.7 MB reply", row, other, most) for other, most in ((FLOOR, 1.3), ("scrapli", 0.6), (fastest, 1))
    ]
    return Section({"5.7 MB reply": row}, targets)


def start(rig: Rig) -> Section:
    def trial(server: Server) -> float:
        began = time.perf_counter()
        server.start()
        seconds = time.perf_counter() - began
        server.close()
        return seconds

    servers = {name: one for name, one in _field_with_daemon(rig).items() if isinstance(one, Server)}
    row, name = race({name: functools.partial(trial, one) for name, one in servers.items()}, 7), "Start to `tools/list`"
    cold = ratio(f"{name}, with no daemon yet", row, "expty-mcp", 1.1, subject=_COLD)
    return Section({name: row}, [ratio(name, row, "expty-mcp", 0.15), cold])
