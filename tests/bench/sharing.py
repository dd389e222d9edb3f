"""What a daemon adds: resuming, one window for all sessions, and one client's work beside another's calls."""

import contextlib
import threading
import time
from collections.abc import Callable

from tests.bench.channels import Mcp, Pty
from tests.bench.measure import require
from tests.bench.outputs import BULK, FLEET, SECRET_SIZES, macs
from tests.bench.report import Amount, Section, limit
from tests.bench.rig import Rig
from tests.bench.subject import Ntm, entered, status
from tests.bench.workloads import alone, open_fleet, sized, vlan_lines
from tests.support.home import NTM

_MILLION = 8 * BULK


def _print_unread(ntm: Ntm, count: int) -> None:
    ntm.call("terminal_write", data=f"show mac address-table {count}", timeout=0)
    while status(ntm.call("session_status")[1])["state"] != "prompt":
        time.sleep(0.05)


def resume(rig: Rig) -> Section:
    ntm = entered(rig)

    def resumed() -> tuple[float, str]:
        ntm.restart()
        return ntm.mcp.call("open_session", resume=ntm.session)

    def with_output(count: int) -> float:
        _print_unread(ntm, count)
        seconds, reply = resumed()
        require(reply.split("\n")[-2] == macs(count)[-1], reply[-200:])
        return seconds

    def of_group(count: int) -> float:
        open_fleet(ntm, FLEET[:count])
        seconds, reply = resumed()
        require(status(reply)["ok"] == str(count), reply)
        ntm.logout()
        return seconds

    section = alone(sized("`resume`, {:,} lines unread", with_output, (100, BULK)), burst=1)
    section.rows |= alone(sized("`resume`, a group of {}", of_group, (5, 50)), burst=1).rows
    return section


def follow(rig: Rig) -> Section:
    ntm = entered(rig)
    screen = rig.own(Pty([NTM, "attach", "--all"], ntm.home.environment))
    screen.until("terminal length 0")

    def trial(count: int) -> float:
        began, arguments = time.perf_counter(), {"session_id": ntm.session, "data": f"show mac address-table {count}"}
        ntm.mcp.request("tools/call", {"name": "terminal_write", "arguments": arguments})
        screen.until(macs(count)[-1])
        seconds = time.perf_counter() - began
        ntm.mcp.result()
        ntm.write("! end")
        screen.until("! end")
        return seconds

    return alone(sized("`ntm attach --all`, the end of {:,} lines on screen", trial, (1500, 15_000)), burst=1)


def longest_wait_beside(ntm: Ntm, job: Callable[[], object]) -> Amount:
    """Of a second client, which pings all the while."""
    is_done, waits = threading.Event(), []

    def ping(other: Mcp) -> None:
        while not waits or not is_done.wait(0.002):
            began = time.perf_counter()
            other.request("ping", {})
            other.result()
            waits.append(time.perf_counter() - began)

    with contextlib.closing(Mcp(ntm.argv(), ntm.home.environment, ntm.home.path)) as other:
        other.greet()
        pinging = threading.Thread(target=ping, args=[other])
        pinging.start()
        try:
            job()
        finally:
            is_done.set()
            pinging.join()
    return Amount(max(waits) * 1000, "ms")


def beside(rig: Rig) -> Section:
    ntm = entered(rig)
    (ntm.home.path / "long.cfg").write_text("\n".join(["configure terminal", *vlan_lines(2000), "end"]))
    _print_unread(ntm, _MILLION)
    table = f"show mac address-table {BULK}"
    jobs = {
        "`wait_for` over a million unread lines": lambda: ntm.call("terminal_read", wait_for=r"\w+ never", timeout=2),
        "`grep` over them": lambda: ntm.call("read_output", grep="0000.0200"),
        "a config of 10,000 secrets": lambda: ntm.write(f"show secrets {SECRET_SIZES[-1]}"),
        "`save_as` of 5.7 MB": lambda: ntm.write(table, save_as="table"),
        "`diff` of 5.7 MB": lambda: [ntm.write(f"show changing {BULK}", diff=True) for _ in range(2)],
        "a file of 2,000 lines": lambda: ntm.call("terminal_write", file="long.cfg"),
        "the login of 50 hosts": lambda: open_fleet(ntm, FLEET),
    }
    waits = {f"Longest ping beside {name}": longest_wait_beside(ntm, job) for name, job in jobs.items()}
    targets = [limit("Longest ping beside another client's work", max(waits.values()), 20)]
    return Section({name: {"ntm": wait} for name, wait in waits.items()}, targets)
