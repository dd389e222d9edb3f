"""The operator at the keyboard."""

import asyncio
import os
import signal

import pytest

from ntm.demo.switch import ENABLE_SECRET, Switch
from tests.support.client import eventually
from tests.support.lab import scripted
from tests.support.logins import challenging_server
from tests.support.seat import DETACH, TAKE, run

CLOCK = "*09:14:07.123 UTC Sat Jan 2 2027"
CODE = "804417"


@pytest.fixture
def home(home):
    home.set_policy("runtime: {transcripts_enabled: true}")  # one more place where a secret could be kept
    return home


def by_operator(ntm, event, field="data"):
    return [record[field] for record in ntm.audit() if (record["actor"], record["event"]) == ("operator", event)]


async def test_the_model_waits_and_then_reads_what_happened(ntm, terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    for refused in (
        await terminal.write("show version"),
        await terminal.write(key="ctrl-c"),
        await terminal.call("terminal_write_sensitive", data="reload"),
        await terminal.secret("net/enable"),
    ):
        assert refused.error == "operator_control"
    assert "operator" in (await run(ntm.home, "ls")).stdout
    watcher.type("show clock\r")
    await watcher.shows(CLOCK)
    await watcher.give_back()
    reply = await terminal.read()
    assert reply.lines[0].endswith("show clock") and reply.lines[1:] == [CLOCK, "sw1#"]
    assert (await terminal.write("show version")).state == "prompt"
    assert switch.received == b"show clock\rshow version\r"
    assert by_operator(ntm, "takeover", "outcome") == ["taken", "returned"]


async def test_commands_are_audited_as_the_device_ran_them(ntm, terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    for count, keys in enumerate(["show clokc\x7f\x7fck", "junk\x15show ver\t", "\x1b[A"], 1):
        for key in [keys] if keys.startswith("\x1b") else keys:
            watcher.type(key)
            await asyncio.sleep(0.02)
        watcher.type("\r")
        await eventually(lambda count=count: len(switch.commands) == count)
        await watcher.is_at("sw1#")
    assert by_operator(ntm, "write") == ["show clock", "show version", "show version"]
    assert not [record for record in ntm.audit() if record["actor"] == "model" and record["event"] != "open"]


async def test_the_audit_has_the_whole_line_when_its_echo_lags(ntm, lab, switch, attach):
    async def far_away(read, write):
        await switch.serve(read, lambda data: asyncio.get_running_loop().call_later(0.7, write, data))

    watcher = await attach(await ntm.open(await lab.ssh(far_away)), take=True)
    for count, keys in enumerate(["show clock\r", "shw\x7fow version\r"], 1):
        for key in keys:
            watcher.type(key)
            await asyncio.sleep(0.15)
        await eventually(lambda count=count: len(switch.commands) == count)
        await watcher.is_at("sw1#")
    assert by_operator(ntm, "write") == ["show clock", "show version"]


async def test_commands_are_audited_on_a_device_that_never_echoes(ntm, lab, attach):
    device = scripted(b"box> ", "one\r", b"\r\nfirst\r\nbox> ", "two\r", b"\r\nsecond\r\nbox> ")
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write("one")
    watcher = await attach(terminal, take=True)
    watcher.type("two\r")
    await watcher.shows("second")
    assert by_operator(ntm, "write") == ["two"]


async def test_a_line_that_the_model_began_is_audited_whole(ntm, terminal, attach):
    await terminal.write("show cl", enter=False)
    watcher = await attach(terminal, take=True)
    watcher.type("ock\r")
    await watcher.shows(CLOCK)
    assert by_operator(ntm, "write") == ["show clock"]


async def test_a_pasted_block_is_audited_line_by_line_with_its_secrets_masked(ntm, terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    watcher.type("configure terminal\rsnmp-server community Op3-typed-Zr RO\rend\r")
    await eventually(lambda: len(switch.commands) == 3)
    await watcher.is_at("sw1#")
    await watcher.give_back()
    await terminal.read()
    assert "snmp-server community Op3-typed-Zr RO" in switch.config
    assert by_operator(ntm, "write") == ["configure terminal", "snmp-server community <secret:1> RO", "end"]
    assert "Op3" not in ntm.everything_kept() + watcher.raw.decode()


async def test_the_models_limits_do_not_bind_the_operator(ntm, lab, switch, attach):
    watcher = await attach(await ntm.open(await lab.ssh(switch), read_only=True), take=True)
    watcher.type("reload\r")
    await watcher.shows_status("question")
    watcher.type("y")
    assert await watcher.exit_status() == 0
    assert "Reloading." in watcher.text
    assert by_operator(ntm, "write", "class") == ["destructive"] and by_operator(ntm, "key", "key") == ["y"]


async def test_the_operator_turns_pages_and_ntm_does_not(terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    watcher.type("show mac address-table 60\r")
    await watcher.is_at(" --More--")
    assert (await terminal.read()).state == "pager"
    watcher.type(" ")
    await watcher.shows("0011.0000.002d")
    await watcher.is_at(" --More--")
    watcher.type("q")
    await watcher.is_at("sw1#")
    assert switch.received == b"show mac address-table 60\r q"


async def test_takeover_stops_a_paste(terminal, attach, switch):
    goes_on = asyncio.Event()
    switch.extra["show slow"] = lambda _: goes_on.wait()
    watcher = await attach(terminal)
    paste = asyncio.create_task(terminal.write("show clock\nshow slow\nshow version\nshow version"))
    await eventually(lambda: "show slow" in switch.commands)
    await watcher.take()
    goes_on.set()
    reply = await paste
    assert (reply.error, reply.keys["unsent"]) == ("operator_control", "2")
    assert switch.received == b"show clock\rshow slow\r"


async def test_a_paste_does_not_resume_when_the_keyboard_comes_back(terminal, attach, switch):
    goes_on = asyncio.Event()
    switch.extra["show slow"] = lambda _: goes_on.wait()
    watcher = await attach(terminal)
    paste = asyncio.create_task(terminal.write("show slow\nshow version"))
    await eventually(lambda: switch.commands)
    await watcher.take()
    await watcher.give_back()
    goes_on.set()
    assert (await paste).keys["unsent"] == "1" and switch.commands == ["show slow"]


async def test_takeover_stops_a_line_that_is_typed_slowly(ntm, lab, switch, attach):
    terminal = await ntm.open(await lab.ssh(switch), send_delay_ms=200)
    watcher = await attach(terminal)
    writing = asyncio.create_task(terminal.write("show interfaces status " + "x" * 100, timeout=5))
    await watcher.shows("sw1#sh")
    await watcher.take()
    watcher.type("\x15show clock\r")
    await watcher.shows(CLOCK)
    await writing
    assert switch.commands == ["show clock"] and by_operator(ntm, "write") == ["show clock"]


@pytest.mark.parametrize("pasted", [False, True])
async def test_a_password_is_stored_nowhere(ntm, lab, attach, pasted):
    terminal = await ntm.open(await lab.ssh(Switch(hostname="sw1")))
    watcher = await attach(terminal, take=True)
    if pasted:
        watcher.type(f"enable\r{ENABLE_SECRET}\r")
    else:
        watcher.type("enable\r")
        await watcher.shows_status("secret")
        for key in f"oops\x15{ENABLE_SECRET}x\x7f\r":
            watcher.type(key)
            await asyncio.sleep(0.01)
    await watcher.is_at("sw1#")
    await watcher.give_back()
    assert (await terminal.read()).lines[-1] == "sw1#"
    assert by_operator(ntm, "secret", "entry") == [None] and by_operator(ntm, "write") == ["enable"]
    for part in ("oops", ENABLE_SECRET[:4], ENABLE_SECRET[-5:]):
        assert part not in ntm.everything_kept() + watcher.raw.decode()


async def test_a_one_time_code_finishes_the_login(ntm, lab, switch, attach):
    terminal = await ntm.open(
        await lab.ssh(switch, server_factory=challenging_server({"Verification code: ": CODE}, [])), password_entry=None
    )
    assert terminal.opening.state == "secret"
    watcher = await attach(terminal, take=True)
    await watcher.shows("Verification code:")
    watcher.type(f"{CODE}\r")
    await watcher.is_at("sw1#")
    await watcher.give_back()
    assert (await terminal.write("show clock")).lines[-2] == CLOCK
    assert CODE not in ntm.everything_kept() + watcher.raw.decode()


async def test_what_a_device_does_not_echo_is_not_recorded(ntm, lab, attach):
    device = scripted(b"sw1#", "go\r", b"go\r\nLosung bitte ", "Hn6-unseen\r", b"\r\nsw1#")
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write("go", timeout=0)
    watcher = await attach(terminal, take=True)
    await watcher.is_at("Losung bitte")
    watcher.type("Hn6-unseen\r")
    await watcher.is_at("sw1#")
    assert "Hn6" not in ntm.everything_kept() + watcher.raw.decode()
    assert by_operator(ntm, "write", "echoed") == [False]


async def test_a_password_whose_prompt_timed_out_is_not_typed_as_a_command(ntm, lab, attach):
    gave_up = asyncio.Event()

    async def impatient(editor):
        editor.say("Password: ")
        editor.flush()
        await gave_up.wait()
        editor.say("\n% Password:  timeout expired!\n")

    switch = Switch(hostname="sw1", extra={"enable": impatient})
    terminal = await ntm.open(await lab.ssh(switch))
    await terminal.write("enable")
    watcher = await attach(terminal, take=True)
    watcher.type("first-half")
    await asyncio.sleep(0.5)  # nothing shows that it has arrived
    gave_up.set()
    await watcher.is_at("sw1>")
    watcher.type("second-half\rshow clock\r")
    await watcher.shows(CLOCK)
    assert switch.received == b"enable\rshow clock\r"


async def test_the_model_does_not_add_to_a_line_that_the_operator_left(terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    watcher.type("reload " + TAKE)
    await watcher.is_at("sw1#reload")
    await watcher.shows_status("model types")
    assert (await terminal.write("show clock")).error == "session_busy"
    await terminal.write(key="ctrl-u")
    await terminal.write("show clock")
    assert switch.commands == ["show clock"]


async def test_ctrl_c_goes_to_the_device(ntm, terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    watcher.type("\x03")
    await eventually(lambda: switch.received)
    assert switch.received == b"\x03" and by_operator(ntm, "key", "key") == ["ctrl-c"] and watcher.child.isalive()


async def test_one_watcher_at_a_time_has_the_keyboard(terminal, attach, switch):
    first, second = await attach(terminal, take=True), await attach(terminal)
    await second.shows_status("another watcher types")
    second.type(f"{TAKE}reload\r")
    await second.shows("Another watcher has the keyboard.")
    await first.give_back()
    await second.take()
    assert switch.received == b""


@pytest.mark.parametrize("loss", ["detached", "killed", "window closed"])
async def test_a_lost_watcher_gives_the_keyboard_back(ntm, terminal, attach, loss):
    watcher = await attach(terminal, take=True)
    if loss == "detached":
        watcher.type(DETACH)
    elif loss == "killed":
        watcher.signal(signal.SIGKILL)
    else:
        watcher.hang_up()
    await eventually(lambda: "returned" in by_operator(ntm, "takeover", "outcome"))
    assert (await terminal.write("show clock")).output == [CLOCK]


async def test_no_command_runs_that_cannot_be_audited(ntm, terminal, attach, switch):
    watcher = await attach(terminal, take=True)
    audit = ntm.home.state / "audit.jsonl"
    audit.unlink()
    audit.mkdir()
    watcher.type("write\r")
    await watcher.shows("[ntm: The audit")
    assert switch.commands == []


async def test_help_in_mid_line_leaves_no_secret_in_the_record(ntm, terminal, attach, switch):
    await terminal.write("configure terminal")
    watcher = await attach(terminal, take=True)
    for start, rest in (("username a ", "secret Op5r-typed"), ("snmp-server community ", "Op3r-typed RO")):
        for piece in (start, "?", rest, "\r"):
            before = len(switch.received)
            watcher.type(piece)
            await eventually(lambda before=before, piece=piece: len(switch.received) == before + len(piece))
            await terminal.read()
    assert [line.partition("<")[0] for line in by_operator(ntm, "write")] == [
        "username a secret ",
        "snmp-server community ",
    ]
    assert "r-typed" not in ntm.everything_kept()


async def test_a_line_that_is_abandoned_on_a_stuck_link_frees_the_keyboard_and_never_runs(
    ntm, terminal, attach, switch
):
    watcher = await attach(terminal, take=True)
    (client,) = [pid for pid, text in ntm.home.processes().items() if " -tt " in text]
    os.kill(client, signal.SIGSTOP)
    for _ in range(30):  # more than the PTY holds
        watcher.type("x" * 1000)
        await asyncio.sleep(0.01)
    watcher.type(f"\r{DETACH}")
    await eventually(lambda: "returned" in by_operator(ntm, "takeover", "outcome"))
    os.kill(client, signal.SIGCONT)
    await terminal.write(key="ctrl-c")
    await eventually(lambda: switch.received.endswith(b"\x03"))
    assert b"\r" not in switch.received and by_operator(ntm, "withdraw", "bytes")[0] > 0


async def test_the_operators_ctrl_c_overtakes_a_line_that_is_typed_slowly(ntm, lab, switch, attach):
    watcher = await attach(await ntm.open(await lab.ssh(switch), send_delay_ms=200), take=True)
    watcher.type("show interfaces status\r")
    await eventually(lambda: switch.received)
    watcher.type("\x03")
    await eventually(lambda: b"\x03" in switch.received)
    await watcher.give_back()
    assert not switch.commands and b"\r" not in switch.received
