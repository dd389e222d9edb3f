"""The operator's commands: `ntm attach` and `ntm ls`."""

import contextlib
import functools
import itertools
import time

from tests.bench.channels import Pty
from tests.bench.measure import require
from tests.bench.outputs import BULK, FLEET, FRAME_COUNTS, SMALL, macs
from tests.bench.report import Section
from tests.bench.rig import Rig
from tests.bench.subject import started, status
from tests.bench.workloads import alone, open_fleet
from tests.support.home import NTM


def attach(rig: Rig) -> Section:
    ntm, numbers, trials = started(rig), itertools.count(), {}

    def watcher(session: str) -> Pty:
        return Pty([NTM, "attach", session], ntm.home.environment | {"TERM": "xterm"})

    def first_screen(session: str, last_row: str) -> float:
        began = time.perf_counter()
        with contextlib.closing(watcher(session)) as screen:
            screen.until(last_row)
            return time.perf_counter() - began

    def shown(screen: Pty, command: str, text: str) -> float:
        began = time.perf_counter()
        ntm.mcp.request("tools/call", {"name": "terminal_write", "arguments": {"session_id": live, "data": command}})
        screen.until(text)
        seconds = time.perf_counter() - began
        require(status(reply := ntm.mcp.result()["content"][0]["text"]).get("state") == "prompt", reply)
        return seconds

    def echo(screen: Pty) -> float:
        time.sleep(0.03)  # as between a model's calls; the last frame is over by then
        comment = f"! mark {next(numbers)}."  # new each time, so that a redraw cannot pass for it
        return shown(screen, comment, comment)

    def bulk(screen: Pty) -> float:
        echo(screen)  # drains the last round's table
        return shown(screen, f"show mac address-table {BULK}", macs(BULK)[-1])

    def drawn(screen: Pty, count: int) -> float:
        echo(screen)
        return shown(screen, f"show frames {count}", f" {(count - 1) * 30} in")

    for count in (SMALL, BULK):
        ntm.enter()
        ntm.write(f"show mac address-table {count}")
        trial = functools.partial(first_screen, ntm.session, macs(count)[-1])
        trials[f"`ntm attach`, first screen after {count:,} lines"] = trial
    ntm.enter()
    live = ntm.session
    screen = rig.own(watcher(live))
    screen.until("terminal length 0")
    trials["`ntm attach`, a call's echo on screen"] = functools.partial(echo, screen)
    trials["`ntm attach`, a 5.7 MB reply's end on screen"] = functools.partial(bulk, screen)
    for count in FRAME_COUNTS:
        trials[f"`ntm attach`, the last of {count} full screens"] = functools.partial(drawn, screen, count)
    return alone(trials)


def ls(rig: Rig) -> Section:
    ntm = started(rig)

    def trial(count: int) -> float:
        began = time.perf_counter()
        listing = ntm.home.run("ls")
        seconds = time.perf_counter() - began
        require(
            listing.returncode == 0 and sum("127.0.0." in row for row in listing.stdout.split("\n")) == count, listing
        )
        return seconds

    ntm.login()
    section = alone({"`ntm ls`, 1 session": functools.partial(trial, 1)})
    open_fleet(ntm, FLEET[1:])
    section.rows |= alone({"`ntm ls`, 50 sessions": functools.partial(trial, 50)}).rows
    return section
