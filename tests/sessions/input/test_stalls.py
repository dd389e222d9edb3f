"""Output that stalls, and writes that wait. In virtual time."""

import asyncio

import pytest

from ntm.demo.switch import Switch
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

INVALID = b"% Invalid input detected at '^' marker.\r\n"


def stalling_listing():
    listing = [b"sw1#", "\r", b"show x\r\nhalf a li", 3.0, b"ne\r\nsw1#"]
    return scripted(*listing, "\r", 0.2, b"interface Gi9\r\n" + INVALID + b"sw1#", "\r", b"shutdown\r\nsw1#")


@in_virtual_time
async def test_a_line_at_quiet_needs_force(ntm):
    terminal = await ntm.open(device := stalling_listing())
    reply = await terminal.write("show x")
    assert (reply.state, reply.is_guess) == ("quiet", True)
    refusal = await terminal.write("interface Gi9\nshutdown")
    assert refusal.error == "session_busy" and "force=true" in refusal.text and device.received == b"show x\r"


@in_virtual_time
async def test_a_reply_belongs_to_the_line_whose_echo_it_follows(ntm):
    terminal = await ntm.open(device := stalling_listing())
    await terminal.write("show x")
    reply = await terminal.write("interface Gi9\nshutdown", force=True)
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("1", "1") and b"shutdown" not in device.received


@in_virtual_time
async def test_a_late_refusal_is_not_blamed_on_the_next_line(ntm):
    device = scripted(b"sw1#", "\r", b"vlan 9\r\nwait", 3.0, b"\r\n" + INVALID + b"sw1#", "\r", b"name a\r\nsw1#")
    terminal = await ntm.open(device)
    await terminal.write("vlan 9")
    reply = await terminal.write("name a\nend", force=True)
    assert (reply.keys.get("rejected"), reply.keys["warning"], reply.keys["unsent"]) == (
        None,
        "earlier_line_rejected",
        "1",
    )


@in_virtual_time
async def test_a_guess_stops_a_paste_and_is_shown_before_a_line_may_follow(ntm):
    device = scripted(b"sw1#", "\r", b"show x\r\n[section]", 9.0, b"\r\nsw1#", "\r", b"show y\r\n[other]")
    terminal = await ntm.open(device)
    reply = await terminal.write("show x\nshow z")
    assert (reply.state, reply.is_guess, reply.keys["unsent"]) == ("prompt", True, "1")
    await asyncio.sleep(10)
    await terminal.write("show y", timeout=0)
    await asyncio.sleep(10)
    assert (await terminal.write("show z")).error == "session_busy" and device.received == b"show x\rshow y\r"


@pytest.mark.parametrize("rest", [b"show clock\r\n  more\r\n", b"\r\n  more\r\n"])
@in_virtual_time
async def test_a_watcher_changes_nothing_when_a_quoted_prompt_pauses(ntm, rest):
    async def states(*, is_watched):
        terminal = await ntm.open(scripted(b"sw1#", "\r", b"show history\r\nsw1#", 0.5, rest, 3.0, b"sw1#"))
        watcher = ntm.watch(terminal) if is_watched else None
        await terminal.write("show history", timeout=0)
        await asyncio.sleep(1)
        replies = [await terminal.read(timeout=0), await terminal.read(timeout=10)]
        assert not watcher or watcher.updates
        return [(reply.state, reply.is_guess, reply.lines) for reply in replies]

    watched = await states(is_watched=True)
    assert watched == await states(is_watched=False)
    assert watched[0][:2] in (("running", False), ("prompt", True)) and watched[1][:2] == ("prompt", False)


@in_virtual_time
async def test_a_process_that_was_stopped_reads_before_it_believes_a_silence(ntm):
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"show x\r\nr2#", 0.5, b" is next\r\nsw1#"))
    writing = asyncio.create_task(terminal.write("show x"))
    await asyncio.sleep(0.1)
    asyncio.get_running_loop().stand_still(5)
    reply = await writing
    assert (reply.is_guess, reply.lines) == (False, ["show x", "r2# is next", "sw1#"])


@in_virtual_time
async def test_a_pager_that_queries_the_terminal_cannot_flood_the_audit(ntm):
    pages = [step for _ in range(100) for step in (b"row\r\n--More--\x1b[6n", " ", b"\r\x1b[K")]
    reply = await (await ntm.open(scripted(b"sw1#", "\r", b"show x\r\n", *pages, b"sw1#"))).write("show x")
    assert reply.output == ["row"] * 100
    assert [record["event"] for record in ntm.audit()[2:]] == ["write", "terminal_answer", "page"]


@in_virtual_time
async def test_a_queued_write_ends_at_its_timeout_and_is_never_typed(ntm):
    terminal = await ntm.open(switch := Switch(privileged=True, save_s=20))
    saving = asyncio.create_task(terminal.write("write"))
    await asyncio.sleep(1)
    with ntm.stopwatch() as watch:
        assert (await terminal.write("show clock", timeout=2)).error == "session_busy"
    assert round(watch.seconds) == 2 and (await saving).lines == ["write", "[OK]", "demo-sw1#"]
    assert switch.received == b"write\r"


@in_virtual_time
async def test_ctrl_c_drops_queued_writes(ntm):
    device = scripted(b"sw1#", "\r", b"ping\r\n", "\x03", b"^C\r\nsw1#")
    terminal = await ntm.open(device)
    writes = [asyncio.create_task(terminal.write(line)) for line in ("ping", "show a", "show b")]
    await asyncio.sleep(1)
    await terminal.write(key="ctrl-c")
    assert [reply.error for reply in await asyncio.gather(*writes)] == [None, "not_sent", "not_sent"]
    assert device.received == b"ping\r\x03"


@in_virtual_time
async def test_a_printable_key_waits_behind_no_call(ntm):
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"monitor\r\n", "q", b"sw1#"))
    monitoring = asyncio.create_task(terminal.write("monitor\nshow clock"))
    await asyncio.sleep(1)
    assert (await terminal.write(key="q", timeout=2)).state == "prompt"
    assert (await monitoring).keys["unsent"] == "1"


@in_virtual_time
async def test_a_completion_that_has_not_come_could_be_anything(ntm):
    device = scripted(b"sw1#", "re", b"re", "\t", 5.0, b"load ")
    terminal = await ntm.open(device)
    await terminal.write("re", enter=False)
    await terminal.write(key="tab")
    assert (await terminal.write(key="enter")).error == "sensitive_command" and device.received == b"re\t"


@in_virtual_time
async def test_a_silent_write_is_never_finished(ntm):
    terminal = await ntm.open(switch := Switch(hostname="sw1", privileged=True, save_s=20))
    assert (await terminal.write("write", timeout=4)).state == "running"
    busy = await terminal.write("show clock")
    assert busy.error == "session_busy" and "terminal_read" in busy.text
    assert (await terminal.read(timeout=10)).state == "running"
    assert (await terminal.read()).lines == ["[OK]", "sw1#"]
    assert switch.received == b"write\r"


@in_virtual_time
async def test_wait_for_never_matches_the_echo(ntm):
    device = scripted(b"sw1#", "DONE\r", b"show log | i DO", 0.2, b"NE\r\n", 1.0, b"job DONE\r\n", "x", b"sw1#")
    terminal = await ntm.open(device)
    reply = await terminal.write("show log | i DONE", wait_for="DONE")
    assert (reply.state, reply.lines) == ("matched", ["show log | i DONE", "job DONE"])
    assert (await terminal.write("x", enter=False)).lines == ["sw1#"]


@in_virtual_time
async def test_reads_at_a_prompt(ntm):
    log = "*Mar 1 10:00:01: %LINK-3-UPDOWN: Gi0/1 "
    device = scripted(
        b"sw1#", 1.5, f"\r\n{log}down\r\n".encode(), 0.5, f"{log}flaps\r\n".encode(), 0.5, f"{log}up\r\n".encode()
    )
    terminal = await ntm.open(device)
    assert (await terminal.read()).text == f"[session={terminal.id} state=prompt]"
    assert (await terminal.read(timeout=20)).lines[-1] == f"{log}down"
    reply = await terminal.read(wait_for=" up$")
    assert (reply.state, reply.lines) == ("matched", [f"{log}flaps", f"{log}up"])


@in_virtual_time
async def test_an_operators_enter_does_not_follow_a_line_that_had_no_echo(ntm):
    device = scripted(b"sw1#", "\r", b"show x\r\nsw1#")
    terminal = await ntm.open(device)
    await terminal.write("show x")
    watcher = ntm.watch(terminal)
    watcher.seat.take_keyboard()
    watcher.seat.type("reload\r")
    await asyncio.sleep(60)
    assert device.received == b"show x\rreload" and any("no echo" in update.notice for update in watcher.updates)
    watcher.seat.type("\r")
    await asyncio.sleep(5)
    assert device.received == b"show x\rreload\r"
