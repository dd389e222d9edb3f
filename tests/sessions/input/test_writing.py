"""Commands, questions, help, keys and waits, through the real server and ssh."""

import asyncio
import os
import signal

import pytest

from ntm.demo.switch import mac_row
from tests.support.client import eventually
from tests.support.lab import scripted

CLOCK = "*09:14:07.123 UTC Sat Jan 2 2027"


async def test_a_paged_table_is_one_call(terminal, switch):
    assert (await terminal.write("show mac address-table")).output == [mac_row(index) for index in range(620)]
    assert switch.received == b"show mac address-table\r" + b" " * 26


async def test_paging_by_hand(terminal, switch):
    first = await terminal.write("show mac address-table 60", pager=False)
    assert (first.state, len(first.output)) == ("pager", 23)
    assert (await terminal.write("show clock")).error == "session_busy"
    second = await terminal.write(key="space", pager=False)
    rest = await terminal.read()
    assert first.output + second.lines[:-1] + rest.lines[:-1] == [mac_row(index) for index in range(60)]
    await terminal.write("show mac address-table", pager=False)
    assert (await terminal.write(key="q")).lines == ["sw1#"]
    assert switch.commands == ["show mac address-table 60", "show mac address-table"]


async def test_endless_paging_stops_at_the_timeout_and_goes_on(terminal, switch):
    switch.extra["endless"] = lambda editor: editor.page(range_of_rows, 2)
    range_of_rows = [f"row {number}" for number in range(200_000)]
    first = await terminal.write("endless", timeout=0.3)
    second = await terminal.read(timeout=0.3)
    assert {first.state, second.state} <= {"running", "pager"}
    rows = [line for line in (await terminal.call("read_output", offset=4, limit=1000)).lines if "More" not in line]
    assert len(rows) > 20 and rows == range_of_rows[: len(rows)]


async def test_a_server_that_was_stopped_reads_before_it_believes_a_silence(ntm, lab):
    goes_on = asyncio.Event()

    async def device(read, write):
        write(b"sw1#")
        await read()
        write(b"show x\r\nhalf a li")
        await goes_on.wait()
        write(b"ne\r\nsw1#")
        await read()

    terminal = await ntm.open(await lab.ssh(device))
    writing = asyncio.create_task(terminal.write("show x"))
    while "half a li" not in (await terminal.call("session_status")).text:
        await asyncio.sleep(0.02)
    os.kill(server := ntm.home.server_pid(), signal.SIGSTOP)
    goes_on.set()
    await asyncio.sleep(2.5)
    os.kill(server, signal.SIGCONT)
    assert (await writing).lines == ["show x", "half a line", "sw1#"]


async def test_a_confirmed_reload_ends_as_closed(terminal, switch):
    assert (await terminal.call("terminal_write_sensitive", data="reload")).state == "question"
    reply = await terminal.write("")
    assert reply.state == "closed" and "Reloading." in reply.lines
    assert switch.received == b"reload\r\r"
    assert (await terminal.write("show clock")).error == "session_closed"
    assert "Reloading." in (await terminal.call("read_output")).lines


async def test_a_call_made_before_the_question_was_shown_cannot_answer_it(terminal, switch):
    async def slow_question(editor):
        editor.flush()
        await asyncio.sleep(0.5)
        editor.say("Sure? [confirm]")
        await editor.key()

    switch.extra["clear all"] = slow_question
    first = asyncio.create_task(terminal.write("clear all"))
    await eventually(lambda: switch.received)
    assert (await terminal.write("")).error == "session_busy"
    assert (await first).state == "question" and switch.received == b"clear all\r"


async def test_an_unseen_question_is_shown_with_the_refusal(ntm, lab):
    device = scripted(b"sw1#", "clear\r", 0.3, b"clear\r\nSure? [confirm]", "\r", b"\r\nsw1#")
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write("clear", timeout=0)
    await asyncio.sleep(1)
    refusal = await terminal.write("")
    assert (refusal.error, refusal.lines[-1]) == ("session_busy", "Sure? [confirm]")
    assert (await terminal.write("")).state == "prompt"


@pytest.mark.parametrize("answer", ["y", "yes"])
@pytest.mark.parametrize("question", ["Erase? [confirm]", "Erase? (y/n) ", "Reboot, yes? [y/N]: \r\n"])
async def test_a_one_key_question_gets_no_enter(ntm, lab, question, answer):
    device = scripted(b"sw1#", "go\r", f"go\r\n{question}".encode(), "y", b"y", 0.3, b"\r\nReload too? [confirm]")
    terminal = await ntm.open(await lab.ssh(device))
    assert (await terminal.write("go")).state == "question"
    assert (await terminal.write(answer)).lines[-1] == "Reload too? [confirm]"
    assert device.received == b"go\ry"


@pytest.mark.parametrize(
    ("question", "answer"), [("Reset the ONT? (y/n)[n]:", "Y"), ("Save? [yes/no]: ", "no"), ("Name [a]? ", "b.cfg")]
)
async def test_a_line_question_gets_its_enter(terminal, switch, question, answer):
    async def ask(editor):
        editor.say(f"got {await editor.line(question)}\n")

    switch.extra["go"] = ask
    await terminal.write("go")
    assert (await terminal.write(answer)).lines == [answer, f"got {answer}", "sw1#"]


async def test_help_runs_nothing(terminal, switch):
    reply = await terminal.write("reload ?")
    assert (reply.state, reply.lines) == ("prompt", ["reload ?", "  <cr>", "", "sw1#"])
    assert (await terminal.write("?")).state == "prompt"
    assert (await terminal.write("show clock")).output == [CLOCK]
    assert switch.received == b"reload ?\x15?show clock\r"


@pytest.mark.parametrize(("prompt", "key"), [("<sw1>", "\x18"), ("sw1#", "\x15"), ("[ops@gw1] > ", "\x03")])
async def test_text_that_survives_the_clearing_blocks_the_next_line(ntm, lab, prompt, key):
    device = scripted(prompt.encode(), "?", f"reload ?\r\n  <cr>\r\n{prompt}reload ".encode())
    terminal = await ntm.open(await lab.ssh(device))
    assert (await terminal.write("reload ?")).state == "input"
    assert (await terminal.write("show clock")).error == "session_busy"
    assert (await terminal.write(key="enter")).error == "sensitive_command"
    assert device.received.decode() == f"reload ?{key}"


async def test_a_question_mark_that_brings_no_help(ntm, lab):
    terminal = await ntm.open(await lab.sshd())
    assert (await terminal.write("echo $?")).state == "input"
    assert (await terminal.write(key="enter")).lines[-2] == "0"


async def test_ctrl_c_does_not_wait_behind_a_call(ntm, lab):
    terminal = await ntm.open(await lab.sshd())
    pending = asyncio.create_task(terminal.write("echo started; sleep 100\necho never", timeout=100))
    while "started" not in (await terminal.call("read_output")).lines:
        await asyncio.sleep(0.05)
    assert (await terminal.write(key="Ctrl+C")).state == "prompt"
    assert (await pending).keys["unsent"] == "1"


async def test_a_cancelled_call_leaves_its_output(terminal, switch):
    switch.save_s = 1
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(terminal.write("write"), 0.3)
    assert (await terminal.read()).lines == ["write", "[OK]", "sw1#"]


async def test_a_long_wait_reports_progress(ntm, terminal, switch):
    switch.save_s, reports = 6, []

    async def note(progress, total, message):
        reports.append(progress)

    await ntm.client.call_tool("terminal_write", {"session_id": terminal.id, "data": "write"}, progress_callback=note)
    assert reports


async def test_terminal_queries_are_answered_between_calls(ntm, lab):
    device = scripted(b"olt1# ", 0.5, b"\x1b[6n")
    await ntm.open(await lab.ssh(device))
    await eventually(lambda: device.received == b"\x1b[1;7R")


async def test_the_screen(ntm, lab):
    menu = b"menu\r\n\x1b[2J\x1b[1;1HMain\x1b[3;3Hold\x1b[2;1Hsnmp-server community Zx9qLong RO"
    menu += b"\x1b[3;3Hnew\x1b[5;1HChoice: "
    terminal = await ntm.open(await lab.ssh(scripted(b"sw1#", "menu\r", menu)))
    await terminal.write("menu")
    reply = await terminal.read(screen=True)
    assert reply.lines == ["Main", "snmp-server community <secret:1> RO", "  new", "", "Choice:"]


async def test_frr(ntm, lab):
    prefixes = [f"ip prefix-list LAB seq {number} permit 10.0.{number}.0/24" for number in range(1, 251)]
    terminal = await ntm.open(await lab.frr("\n".join([*prefixes, ""])))
    reply = await terminal.write("show ip ?")
    assert reply.state == "prompt" and any("prefix-list" in line for line in reply.output)
    reply = await terminal.write("configure terminal\nrouter bgp 64500\n neighbor 192.0.2.1 frobnicate\nend")
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("3", "1") and reply.lines[-1].endswith("(config-router)#")
    await terminal.write("end")
    reply = await terminal.write("show running-config")
    assert [line for line in reply.output if "prefix-list" in line] == prefixes
    assert reply.state == "prompt" and reply.output[-1] == "end"
    assert any(record["event"] == "page" for record in ntm.audit())
