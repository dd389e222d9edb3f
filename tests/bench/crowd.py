"""A thousand hosts on a long link. Run as a program, it is those hosts and that link."""

import asyncio
import json
import os
import re
import resource
import sys

from ntm.connect.host_lists import hosts_in
from ntm.demo import ssh_server
from ntm.demo.switch import Switch
from tests.bench.channels import JsonLines
from tests.bench.measure import require
from tests.bench.outputs import SHORT_ANSWERS
from tests.bench.report import Amount, Section, limit
from tests.bench.rig import Rig
from tests.bench.subject import started, status
from tests.support.home import ROOT
from tests.support.relay import Relay

_HOSTS = "127.1.[1-4].[1-250]"
_ROUND_TRIP_S = 0.1


def crowd(rig: Rig) -> Section:
    argv = [sys.executable, "-m", "tests.bench.crowd"]
    port = rig.own(JsonLines(argv, os.environ | {"PYTHONPATH": str(ROOT)}, rig.home().path)).receive()
    ntm = started(rig)
    opening_s, reply = ntm.open(host=_HOSTS, port=port)
    require(status(reply)["ok"] == "1000", re.sub(r"=\S{40,}", "=…", reply)[:1000])
    times = []
    for command, answer in [*SHORT_ANSWERS.items()] * 2:
        seconds, reply = ntm.call("terminal_write", data=command)
        require(status(reply)["ok"] == "1000" and reply.split("\n")[3:] == answer, reply[-1000:])
        times.append(seconds)
    require(status(ntm.call("close_session")[1])["ok"] == "1000", "some did not close")
    figures = {
        "1,000 hosts at 100 ms, login": (Amount(opening_s, "s"), 30),
        "1,000 hosts at 100 ms, the slowest of 4 commands": (Amount(max(times), "s"), 2),
        "1,000 hosts at 100 ms, reply": (Amount(len(reply.encode()) / 1000, "kB"), 40),
    }
    targets = [limit(name, *pair) for name, pair in figures.items()]
    return Section({name: {"ntm": figure} for name, (figure, _) in figures.items()}, targets)


async def _be_the_link() -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    switch = await ssh_server.listen(Switch(privileged=True).serve, max_startups=None)  # it stands for them all
    port = await Relay(_ROUND_TRIP_S).listen(switch.get_port(), hosts_in(_HOSTS), "127.0.0.1")
    print(json.dumps(port), flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(_be_the_link())
