"""Many hosts at once, some of them mute, and a machine that runs short."""

import asyncio
import fcntl

import pytest

from ntm.demo.switch import PASSWORD, USER, Switch, mac_row
from ntm.service import login_slots
from tests.support.client import Terminal
from tests.support.lab import scripted
from tests.support.raw_client import raw_serving
from tests.support.seat import run
from tests.support.virtual_link import DirectLink, VirtualLink
from tests.support.virtual_ntm import in_virtual_time


class MuteLink(VirtualLink):
    """It never connects."""

    def start(self, listener):
        pass

    def stalled_hop(self):
        return "the target"


def add(ntm, name, count, make_link):
    ntm.links |= {f"{name}{number}": make_link() for number in range(1, count + 1)}
    return f"{name}[1-{count}]"


def healthy():
    return DirectLink(Switch(privileged=True))


@in_virtual_time
async def test_a_thousand_hosts_in_one_call(ntm):
    opening = await ntm.try_open(23, host=add(ntm, "sw", 1000, healthy))
    assert opening.keys["ok"] == "1000"
    reply = await Terminal(ntm, opening).write("show clock")
    assert reply.keys["ok"] == "1000" and len(reply.text) < 40_000 and len(reply.lines) == 3


@in_virtual_time
async def test_mute_hosts_hold_up_neither_another_call_nor_the_healthy_ones_of_their_own(ntm):
    hosts = f"{add(ntm, 'mute', 300, MuteLink)},{add(ntm, 'sw', 5, healthy)}"
    with ntm.stopwatch() as whole:
        opening = asyncio.create_task(ntm.try_open(23, host=hosts, timeout=20))
        await asyncio.sleep(0.1)
        with ntm.stopwatch() as other:
            await ntm.open(Switch(), timeout=5)
        assert (await opening).status.endswith("ok=5 failed=300]")
    assert other.seconds < 0.5 and whole.seconds == pytest.approx(20, abs=0.1)


@in_virtual_time
async def test_timeout_covers_the_queue_and_no_timeout_gives_each_host_its_time(ntm, monkeypatch):
    monkeypatch.setattr(login_slots, "MAX_LOGINS_BY_ONE_WAY", 1)
    ntm.links["ts"] = MuteLink()
    blocking = asyncio.create_task(ntm.try_open(23, host="ts", timeout=100))
    await asyncio.sleep(1)
    ntm.links["ts"] = healthy()
    with ntm.stopwatch() as watch:
        assert "Not tried: timeout ran out" in (await ntm.try_open(23, host="ts", timeout=5)).text
    assert watch.seconds == pytest.approx(5)
    assert (await ntm.try_open(23, host="ts")).state == "prompt" and blocking.done()


@in_virtual_time
async def test_timeout_covers_the_wait_for_a_password_to_be_proven(ntm):
    devices = [scripted(b"Password: ") for _ in range(10)]
    hosts = add(ntm, "sw", 10, map(DirectLink, devices).__next__)
    with ntm.stopwatch() as watch:
        await ntm.try_open(23, host=hosts, username=USER, password=PASSWORD, timeout=3)
    assert watch.seconds <= 3.1 and sum(bool(device.received) for device in devices) == 2


async def test_an_opening_is_refused_before_descriptors_run_out(home, lab):
    port = await lab.tcp(Switch(privileged=True))
    async with raw_serving(home, "prlimit", "--nofile=80:80") as ntm:
        terminals = []
        while not (reply := await ntm.try_open(port, protocol="console", allow_telnet=True)).is_error:
            terminals.append(Terminal(ntm, reply))
        assert reply.error == "limit_exceeded" and "ulimit" in reply.text and len(terminals) > 3
        for terminal in terminals:  # each now takes a descriptor for its scrollback
            reply = await terminal.write("terminal length 0\nshow mac address-table 3000")
            assert reply.lines[-2] == mac_row(2999) and "dropped" not in reply.keys
        assert (await run(home, "ls")).stdout.count("prompt") == len(terminals)
    assert not (home.state / "server.log").read_text()


async def test_a_lock_on_the_audit_holds_nothing_up(ntm, terminal):
    with (ntm.home.state / "audit.jsonl").open() as audit:
        fcntl.flock(audit, fcntl.LOCK_EX)
        assert (await terminal.write("show clock")).state == "prompt"
    assert ntm.audit()[-1]["data"] == "show clock"


async def test_wait_for_finds_its_line_deep_in_unread_output(terminal):
    await terminal.write("terminal length 0")
    await terminal.write("show mac address-table 100000", timeout=0)
    while "prompt" not in (await terminal.call("session_status")).status:
        await asyncio.sleep(0.05)
    assert (await terminal.read(wait_for=mac_row(90_000).split()[1], timeout=20)).state == "matched"
