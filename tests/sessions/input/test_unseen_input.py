"""Input that the device does not show as it was typed. In virtual time."""

import asyncio

import pytest

from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

LOG = b"\r\n*Mar  1 00:01:02.003: %LINK-3-UPDOWN: Interface Gi1, changed state to up\r\n"
CONFIG = b"sw1(config)#"
WITH_SECRET = "snmp-server community Zq8xTopValue99 RO"


@in_virtual_time
async def test_enter_on_a_recalled_line_that_a_log_has_hidden_is_refused(ntm):
    terminal = await ntm.open(device := scripted(b"sw1#", "\x1b[A", b"reload", 0.5, LOG))
    await terminal.write(key="up")
    await asyncio.sleep(1)
    reply = await terminal.write(key="enter")
    assert reply.error == "sensitive_command" and "out of sight" in reply.text and device.received == b"\x1b[A"


@in_virtual_time
async def test_a_line_may_still_stand_if_nothing_shows_that_it_was_cleared(ntm):
    terminal = await ntm.open(device := scripted(b"<sw1>", "reboot", b"reboot", 0.2, LOG))
    await terminal.write("reboot", enter=False)
    await asyncio.sleep(1)
    await terminal.write(key="ctrl-u")
    reply = await terminal.write("")
    assert reply.error == "sensitive_command" and "`reboot`" in reply.text and b"\r" not in device.received


@pytest.mark.parametrize("echo_after", [0.3, 2.0])
@in_virtual_time
async def test_text_that_was_typed_ahead_is_judged_at_its_enter(ntm, echo_after):
    device = scripted(b"sw1#", "\r", b"show x\r\n", 3.0, b"out\r\nsw1#", echo_after, b"write memory")
    terminal = await ntm.open(device, read_only=True)
    await terminal.write("show x", timeout=1)
    await terminal.write("write memory", enter=False)
    assert (await terminal.write(key="enter")).error == "read_only" and device.received.count(b"\r") == 1


@in_virtual_time
async def test_a_secret_that_was_typed_ahead_stays_hidden_in_a_scrolled_line(ntm):
    late = b"out\r\n" + CONFIG + b"$ity Zq8xTopValue99 RO"
    terminal = await ntm.open(scripted(CONFIG, "\r", b"do show x\r\n", 3.0, late, "\r", b"\r\n" + CONFIG))
    await terminal.write("do show x", timeout=1)
    replies = [await terminal.write(WITH_SECRET, enter=False), await terminal.write(key="enter")]
    assert replies[-1].state == "prompt" and "Value99" not in repr([replies, ntm.audit()])


@pytest.mark.parametrize(
    "echo",
    [
        b"snmp-server commuPort 5 link down\r\nnity Zq8xTopValue99 RO",
        b"snmp-server comunity \r\nZq8xTopValue99 RO",
        b"snmp-server community Zq8xTop" + LOG + b"Value99 RO",
        b"snmp-server community Zq8xTop\r\nValue99 RO",
    ],
)
@in_virtual_time
async def test_a_garbled_echo_shows_no_part_of_a_secret(ntm, echo):
    terminal = await ntm.open(scripted(CONFIG, "\r", echo + b"\r\n" + CONFIG))
    reply = await terminal.write(WITH_SECRET)
    assert reply.state == "prompt" and "Value" not in reply.text and "Zq8x" not in reply.text


@pytest.mark.parametrize("echo", ["description to Привет 2", "description to  2"])
@in_virtual_time
async def test_an_echo_with_or_without_letters_beyond_ascii_lets_a_paste_go_on(ntm, echo):
    terminal = await ntm.open(scripted(CONFIG, "\r", f"{echo}\r\n".encode() + CONFIG, "\r", b"end\r\nsw1#"))
    reply = await terminal.write("description to Привет 2\nend")
    assert reply.lines[-1] == "sw1#" and not reply.is_guess


@in_virtual_time
async def test_the_key_that_ends_free_text_waits_for_the_reply(ntm):
    start = b"load set terminal \r\n[Type ^D at a new line to end input]\r\n"
    device = scripted(b"u@r1# ", "\r", start, "\r", b"set a b\r\n", "\x04", 0.3, b"load complete\r\n\r\nu@r1# ")
    terminal = await ntm.open(device)
    await terminal.write("load set terminal\nset a b")
    reply = await terminal.write(key="ctrl-d")
    assert reply.state == "prompt" and "load complete" in reply.lines


@pytest.mark.parametrize("label", [b"  User: ", b"Collecting statistics [1]: "])
@in_virtual_time
async def test_a_known_change_is_no_answer_to_a_label_in_a_listing(ntm, label):
    device = scripted(b"sw1#", "\r", b"show x\r\n" + label, 3.0, b"7\r\nsw1#")
    terminal = await ntm.open(device, read_only=True)
    await terminal.write("show x")
    assert (await terminal.write("write memory")).error == "read_only" and device.received == b"show x\r"
