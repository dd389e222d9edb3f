"""What only ntm is timed on, each small and large."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping

from tests.bench import outputs
from tests.bench.measure import compare, race, require
from tests.bench.outputs import BULK, SMALL, macs
from tests.bench.races import Trial, mac_table, short_commands
from tests.bench.report import Section
from tests.bench.rig import Rig
from tests.bench.subject import Ntm, entered, started, status


def alone(trials: Mapping[str, Trial], rounds: int = 5, burst: int = 10) -> Section:
    return Section({name: {"ntm": figure} for name, figure in race(trials, rounds, burst).items()})


def sized(title: str, trial: Callable[[int], float], sizes: Iterable[int]) -> dict[str, Trial]:
    return {title.format(size): functools.partial(trial, size) for size in sizes}


def paged(rig: Rig) -> Section:
    ntm = started(rig)
    ntm.login()
    return alone(sized("Paged output, {:,} pages", lambda pages: mac_table(ntm, 23 * pages)(), (5, 500)))


def secrets(rig: Rig) -> Section:
    ntm = entered(rig)

    def trial(count: int) -> float:
        seconds, lines = ntm.run(f"show secrets {count}")
        compare([re.sub(r"<secret:\d+>", "<secret>", line) for line in lines], outputs.secret_config(count, None))
        return seconds

    # Each round gets an edition whose secrets the server has not seen.
    return alone(sized("Config of secrets, {:,} lines", trial, outputs.SECRET_SIZES), outputs.SECRET_EDITIONS - 1, 1)


def colour(rig: Rig) -> Section:
    ntm = entered(rig)

    def trial(count: int) -> float:
        return ntm.checked(f"show colour {count}", macs(count))

    return alone(sized("Coloured output, {:,} lines", trial, outputs.COLOUR_SIZES))


def vlan_lines(count: int) -> list[str]:
    return [f"name floor-{index}" if index % 2 else f"vlan {index + 2}" for index in range(count)]


def paste(rig: Rig) -> Section:
    ntm = started(rig)

    def trial(count: int) -> float:
        lines = vlan_lines(count)
        ntm.enter()
        ntm.write("configure terminal")
        seconds, _ = ntm.write("\n".join(lines))
        ntm.write("end")
        compare(ntm.run("show running-config")[1][7:-1], lines)  # after the switch's own seven
        ntm.logout()
        return seconds

    return alone(sized("Paste, {:,} lines", trial, (20, 2000)), burst=1)


def open_fleet(ntm: Ntm, hosts: list[str]) -> float:
    seconds, reply = ntm.open(host=",".join(hosts))
    _all_at_prompt(reply, len(hosts))
    return seconds


def ask_fleet(ntm: Ntm, count: int) -> float:
    seconds, reply = ntm.call("terminal_write", data="show version")
    for block in _all_at_prompt(reply, count):
        require("\n".join(outputs.SHORT_ANSWERS["show version"]) in block, block)
    return seconds


def _all_at_prompt(reply: str, count: int) -> list[str]:
    """Returns the blocks, of which each may stand for several sessions."""
    blocks = re.split(r"\n(?=\[session=)", reply)[1:]
    ready = [status(block)["session"].split(",") for block in blocks if status(block).get("state") == "prompt"]
    require(status(reply).get("failed") == "0" and sum(map(len, ready)) == count, reply)
    return blocks


def fleet(rig: Rig) -> Section:
    ntm, section = started(rig), Section({})

    def log_in(count: int) -> float:
        seconds = open_fleet(ntm, outputs.FLEET[:count])
        ntm.logout()
        return seconds

    for count in (5, 50):
        section.rows |= alone({f"Fleet of {count}, login": functools.partial(log_in, count)}, 3, 1).rows
        open_fleet(ntm, outputs.FLEET[:count])
        section.rows |= alone({f"Fleet of {count}, one command": functools.partial(ask_fleet, ntm, count)}).rows
        ntm.logout()
    return section


def _transport(ntm: Ntm, name: str) -> Section:
    ntm.write("terminal length 0")
    return alone({f"{name}, one command": short_commands(ntm), f"{name}, 5.7 MB reply": mac_table(ntm, BULK)}, burst=50)


def telnet(rig: Rig) -> Section:
    ntm = started(rig)
    ntm.open(port=rig.device.telnet, protocol="telnet", allow_telnet=True, username=None, password_entry=None)
    return _transport(ntm, "Telnet")


def serial(rig: Rig) -> Section:
    ntm = rig.own(Ntm(rig))
    ntm.home.set_policy("defaults: {serial_devices: [/dev/pts/*]}")  # the port is a PTY, and has no baud rate
    ntm.start()
    _, reply = ntm.mcp.call("open_session", host=rig.device.serial, protocol="serial", allow_serial=True, timeout=1)
    ntm.session = status(reply)["session"]
    ntm.write("")
    return _transport(ntm, "Serial")


def grep(rig: Rig) -> Section:
    ntm, trials = started(rig), {}

    def trial(session: str, pattern: str, matches: list[str]) -> float:
        seconds, reply = ntm.call("read_output", session_id=session, grep=pattern)
        compare([row.partition(":")[2] for row in reply.split("\n")[1:]], matches)
        return seconds

    for count in (SMALL, BULK):
        ntm.enter()
        ntm.write(f"show mac address-table {count}")
        for kind, pattern in (
            ("a word", macs(count)[-1].split()[1][-4:]),
            ("a regex", r"(?i)\.\w+00 +dynamic +gi0/1$"),
        ):
            matches = list(filter(re.compile(pattern).search, macs(count)))
            trials[f"`grep` for {kind}, {count:,} lines"] = functools.partial(trial, ntm.session, pattern, matches)
    return alone(trials)


def diff(rig: Rig) -> Section:
    ntm, sessions = started(rig), {}

    def trial(count: int) -> float:
        seconds, reply = ntm.write(f"show changing {count}", session_id=sessions[count], diff=True)
        changes = {row[2:] for row in reply.split("\n") if row.startswith(("+ ", "- "))}
        require(
            status(reply).get("changed") == "2" and changes == {macs(count)[count // 2], outputs.CHANGED_ROW}, reply
        )
        return seconds

    for count in (SMALL, BULK):
        ntm.enter()
        ntm.write(f"show changing {count}")
        sessions[count] = ntm.session
    return alone(sized("Command with `diff`, {:,} lines", trial, sessions))
