"""What a fleet's header counts, and when the rest of a fleet gets a change. In virtual time."""

import asyncio

import pytest

from ntm.demo.switch import Switch
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

ERROR = b"% Invalid input detected\r\n"


def member(*reply, command=b"commit"):
    return scripted(b"sw1#", "\r", command + b"\r\n", *reply)


@pytest.mark.parametrize("pauses_at", [b"Applying changes:", b"Applying", b"[busy]", b"Applying changes:\r\n"])
@in_virtual_time
async def test_the_rest_waits_for_a_first_member_that_pauses_and_then_refuses(ntm, pauses_at):
    others = [member(b"sw1#") for _ in range(3)]
    reply = await (await ntm.open(member(pauses_at, 3.0, b"\r\n" + ERROR + b"sw1#"), *others)).write("commit")
    await asyncio.sleep(10)
    assert reply.keys["ok"] == "0" and "error=not_sent" in reply.text
    assert not any(device.received for device in others)


@in_virtual_time
async def test_the_header_counts_those_that_refused_or_have_not_answered(ntm):
    replies = [(b"10:00\r\nsw1#",), (ERROR + b"sw1#",), (), (b"Sure? [confirm]",), (b"half",), (b"row\r\n", b"")]
    group = await ntm.open(*(member(*reply, command=b"show x") for reply in replies))
    reply = await group.write("show x", timeout=5)
    assert reply.status == f"[session={group.id} ok=1 failed=2 waiting=3]" and not reply.is_error
    assert (await group.close()).status == f"[session={group.id} ok=6 failed=0]"


@in_virtual_time
async def test_ctrl_c_on_the_first_member_keeps_the_change_from_the_rest(ntm):
    other = member(b"sw1#")
    group = await ntm.open(member("\x03", b"^C\r\nsw1#"), other)
    writing = asyncio.create_task(group.write("commit"))
    await asyncio.sleep(1)
    await group.members[0].write(key="ctrl-c")
    assert (await writing).keys["ok"] == "0" and not other.received


@in_virtual_time
async def test_a_member_at_a_question_does_not_let_a_change_go_to_all_at_once(ntm):
    switches = [Switch(privileged=True) for _ in range(3)]
    group = await ntm.open(*switches)
    await group.members[0].call("terminal_write_sensitive", data="reload")
    await group.write("bogus")
    assert [switch.commands for switch in switches] == [["reload"], ["bogus"], []]


@in_virtual_time
async def test_members_share_a_block_without_losing_a_log_line(ntm):
    log = "*Mar 1 10:00:01: %LINK-3-UPDOWN: port {} down"
    group = await ntm.open(*(member(f"sw1#\r\n{log.format(port)}".encode(), command=b"show x") for port in "ab"))
    reply = await group.write("show x")
    assert log.format("a") in reply.lines and log.format("b") in reply.lines
