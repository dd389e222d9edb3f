"""The jobs of a change window, each small and large."""

import subprocess
import time

from tests.bench import outputs
from tests.bench.measure import compare, require
from tests.bench.outputs import BULK, SMALL, macs
from tests.bench.report import Section
from tests.bench.rig import Rig
from tests.bench.subject import entered, started, status
from tests.bench.workloads import alone, open_fleet, sized, vlan_lines
from tests.support.home import NTM


def file(rig: Rig) -> Section:
    ntm = started(rig)

    def trial(count: int) -> float:
        (ntm.home.path / "change.cfg").write_text("\n".join(vlan_lines(count)))
        ntm.enter()
        ntm.write("configure terminal")
        seconds, reply = ntm.call("terminal_write", file="change.cfg")
        require(status(reply).get("sent") == str(count), reply)
        ntm.write("end")
        compare(ntm.run("show running-config")[1][7:-1], vlan_lines(count))
        ntm.logout()
        return seconds

    return alone(sized("A `file`, {:,} lines", trial, (20, 2000)), burst=1)


def saved(rig: Rig) -> Section:
    ntm = entered(rig)

    def save(count: int) -> float:
        seconds, reply = ntm.write(f"show mac address-table {count}", save_as=f"table-{count}")
        require(status(reply).get("saved_lines") == str(count), reply)
        return seconds

    def diff_with(count: int) -> float:
        seconds, reply = ntm.write(f"show mac address-table {count}", diff_with=f"table-{count}")
        require(status(reply).get("changed") == "0", reply)
        return seconds

    def export(count: int) -> float:
        folder = ntm.home.path / f"export-{time.monotonic_ns()}"
        began = time.perf_counter()
        command = [NTM, "saved", "export", f"table-{count}", folder]
        subprocess.run(command, env=ntm.home.environment, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        compare(next(folder.glob("*/*.txt")).read_text().splitlines(), macs(count))
        return seconds

    def save_secrets(count: int) -> float:
        seconds, reply = ntm.write(f"show secrets {count}", save_as=f"secrets-{count}")
        require(status(reply).get("saved_lines") == str(count) and "warning" not in status(reply), reply)
        return seconds

    section = Section({})
    for title, trial in (("`save_as`", save), ("`diff_with`", diff_with), ("`ntm saved export`", export)):
        section.rows |= alone(sized(title + ", {:,} lines", trial, (SMALL, BULK)), burst=1).rows
    with_secrets = sized("`save_as`, {:,} lines of secrets", save_secrets, outputs.SECRET_SIZES)
    section.rows |= alone(with_secrets, outputs.SECRET_EDITIONS - 1, 1).rows
    return section


def until(rig: Rig) -> Section:
    ntm = entered(rig)

    def trial(count: int) -> float:
        seconds, reply = ntm.call("terminal_write", data=f"show mac address-table {count}", until=macs(count)[-1])
        require(status(reply)["state"] == "matched", reply)
        return seconds

    return alone(sized("`until`, matching at the end of {:,} lines", trial, (BULK // 10, BULK)), burst=1)


def reopen(rig: Rig) -> Section:
    ntm = started(rig)

    def trial(count: int) -> float:
        open_fleet(ntm, outputs.FLEET[:count])
        ntm.call("terminal_write", data="exit")
        seconds, reply = ntm.call("reopen_session")
        require(status(reply)["ok"] == str(count) and "still_open" not in reply, reply)
        ntm.logout()
        return seconds

    return alone(sized("`reopen_session`, {} hosts", trial, (5, 50)), burst=1)
