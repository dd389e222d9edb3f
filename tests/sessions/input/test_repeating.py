"""`until`. In virtual time."""

import asyncio

import pytest

from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time


def peer(name, tries_until_up):
    states = [b"Idle"] * tries_until_up + [b"Established"]
    return scripted(name, *(step for state in states for step in ("\r", b"show bgp\r\n" + state + b"\r\n" + name)))


@in_virtual_time
async def test_it_returns_the_last_output_alone(ntm):
    terminal = await ntm.open(peer(b"r1#", 3))
    with ntm.stopwatch() as watch:
        reply = await terminal.write("show bgp", until="^Estab")
    assert (reply.state, reply.keys["tries"], reply.lines) == ("matched", "4", ["r1#show bgp", "Established", "r1#"])
    assert 15 <= watch.seconds < 16 and reply.keys["omitted"] == "1-6"


@in_virtual_time
async def test_a_fleet_waits_for_each_member(ntm):
    devices = [peer(b"r1#", 0), peer(b"r2#", 2), peer(b"r3#", 99)]
    reply = await (await ntm.open(*devices)).write("show bgp", until="Established", every=2, timeout=9)
    assert (reply.keys["ok"], reply.keys["waiting"]) == ("2", "1") and "warning=not_matched" in reply.text
    assert [device.received.count(b"\r") for device in devices] == [1, 3, 5]


@pytest.mark.parametrize("data", ["clear counters", "show bgp\nreload", "exit"])
@in_virtual_time
async def test_only_reads_are_repeated(ntm, data):
    terminal = await ntm.open(device := peer(b"r1#", 3))
    assert (await terminal.write(data, until="x")).error == "invalid_argument" and not device.received


@pytest.mark.parametrize("reply", [b"% Invalid input\r\nr1#", b"Go on? [confirm]", b"half a li"])
@in_virtual_time
async def test_it_goes_on_only_from_a_prompt_after_a_whole_reply(ntm, reply):
    terminal = await ntm.open(device := scripted(b"r1#", "\r", b"show bgp\r\n" + reply))
    assert (await terminal.write("show bgp", until="Established")).keys["tries"] == "1"
    assert device.received == b"show bgp\r"


@in_virtual_time
async def test_the_operator_ends_it(ntm):
    terminal = await ntm.open(device := peer(b"r1#", 9))
    waiting = asyncio.create_task(terminal.write("show bgp", until="Established"))
    await asyncio.sleep(7)
    ntm.seat(terminal.id).take_keyboard()
    assert (await waiting).keys["tries"] == "2" and device.received.count(b"\r") == 2
