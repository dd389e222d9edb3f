"""Watching a session, in a real PTY and through a pipe."""

import os
import re
import signal
import termios

import pyte
import pytest

from ntm.demo.switch import ENABLE_SECRET, PASSWORD, Switch, mac_row
from tests.support.client import eventually
from tests.support.lab import scripted
from tests.support.seat import DETACH, TAKE, piped, run

CLOCK = "*09:14:07.123 UTC Sat Jan 2 2027"
# Clipboard, title, device attributes, cursor report, title report, a setting's value, colour query, answerback,
# mouse reports, the other screen, and the same through 8-bit controls.
HOSTILE = (
    "\x1b]52;c;ZXZpbA==\x07\x1b]0;owned\x1b\\\x1b[c\x1b[6n\x1b[21t\x1bP$qm\x1b\\\x1b]11;?\x07\x05"
    "\x1b[?1000h\x1b[?1049h\x9b6n\x9d0;owned\x9c"
).encode()
OWN_SEQUENCES = re.compile(r"\x1b[78]|\x1b\[[\d;]*[ACGHJKm]|[\r\n]")


def is_cooked(watcher):
    wanted = termios.ECHO | termios.ICANON | termios.ISIG
    return watcher.modes[3] & wanted == wanted and bool(watcher.modes[1] & termios.OPOST)


async def test_recent_output_then_live(terminal, attach):
    await terminal.write("show clock")
    watcher = await attach(terminal)
    await watcher.is_at("sw1#")
    assert watcher.rows[:5] == ["Simulated switch. Authorised use only.", "", "sw1#show clock", CLOCK, "sw1#"]
    await terminal.write("show interfaces status")
    await watcher.shows("Gi0/48")
    await watcher.is_at("sw1#")
    assert [row.split()[0] for row in watcher.rows[:-1]] == [*(f"Gi0/{port}" for port in range(27, 49)), "sw1#"]
    assert watcher.screen.cursor.x == len("sw1#")


async def test_the_recent_output_includes_that_of_an_earlier_login(terminal, attach):
    await terminal.write("show clock\nexit")
    assert not (await terminal.call("reopen_session")).is_error
    watcher = await attach(terminal)
    await watcher.until(lambda: watcher.text.count("Simulated switch") == 2)
    assert watcher.text.count(CLOCK) == 1


async def test_the_status_line(ntm, lab, attach):
    port = await lab.ssh(Switch())
    terminal = await ntm.open(port, read_only=True)
    watcher = await attach(terminal, columns=120)
    name, route, *rest = (part.strip() for part in watcher.rows[-1].split("|"))
    assert name == terminal.id and f"demo@127.0.0.1:{port}" in route
    assert rest == ["prompt", "model types (read-only)", "^T take, ^] detach"]
    await terminal.write("show mac address-table", pager=False)
    await watcher.shows_status("pager")
    assert watcher.cursor_row == " --More--"


async def test_a_resize_redraws_and_leaves_the_device_alone(ntm, lab, attach):
    terminal = await ntm.open(await lab.sshd())
    watcher = await attach(terminal)
    watcher.resize(34, 30)
    await watcher.shows_status("model types")
    assert watcher.text.count("model types") == 1
    assert (await terminal.write("stty size")).output == ["100 200"]


@pytest.mark.parametrize("text", ["x" * 75, "x" * 76, "x" * 170, "y" + "界" * 50], ids=len)
async def test_a_line_wider_than_the_window_wraps_and_leaves_no_trace(ntm, lab, attach, text):
    device = scripted(b"Simulated\r\n\r\nsw1#", text, text.encode(), "\x15", b"\r\x1b[Ksw1#")
    terminal = await ntm.open(await lab.ssh(device))
    watcher = await attach(terminal)
    await terminal.write(text, enter=False)
    await watcher.until(lambda: "".join(watcher.rows[2:-1]) == f"sw1#{text}")
    await terminal.write(key="ctrl-u")
    await watcher.until(lambda: "".join(watcher.rows[2:-1]) == "sw1#")
    assert watcher.rows[0].startswith("Simulated") and watcher.screen.cursor.y == 2


async def test_keys_go_nowhere_until_the_keyboard_is_taken(terminal, attach, switch):
    watcher = await attach(terminal)
    watcher.type("reload\r\r")
    await watcher.shows_status("^T lets you type")
    await terminal.write("show clock")
    assert switch.received == b"show clock\r"


async def test_which_session(ntm, lab, home, seat):
    nothing = await run(home, "attach")
    assert nothing.returncode == 1 and "No live sessions" in nothing.stderr
    first = await ntm.open(await lab.ssh(Switch(hostname="one")))
    await seat("attach").shows("one>")
    second = await ntm.open(await lab.ssh(Switch(hostname="two"), host="127.0.0.2"), host="127.0.0.2")
    for arguments in ([], ["127"], ["nosuch"]):
        unclear = await run(home, "attach", *arguments)
        assert unclear.returncode == 1 and first.id in unclear.stderr and second.id in unclear.stderr
    await seat("attach", second.id[:-2]).shows("two>")


async def test_several_watchers(terminal, attach):
    watchers = [await attach(terminal) for _ in range(3)]
    watchers[0].type(DETACH)
    assert await watchers[0].exit_status() == 0
    await terminal.write("show clock")
    for watcher in watchers[1:]:
        await watcher.shows(CLOCK)


async def test_a_stopped_watcher_holds_nothing_up_and_is_told_what_it_missed(terminal, home):
    count = 100_000  # far more than the socket's buffers hold
    await terminal.write("terminal length 0")
    async with piped(home, "attach") as watcher:
        await watcher.shows("length 0\nsw1#")
        watcher.process.send_signal(signal.SIGSTOP)
        reply = await terminal.write(f"show mac address-table {count}")
        assert reply.state == "prompt" and reply.lines[-2] == mac_row(count - 1)
        watcher.process.send_signal(signal.SIGCONT)
        await watcher.shows(f"{mac_row(count - 1)}\nsw1#")
    # Every row was either shown or owned up to, once and in order.
    first_row, rows = 5, []
    for line in watcher.text.split("\n")[first_row - 1 : -1]:
        missed = re.fullmatch(r"\[ntm: .* missed lines (\d+)-(\d+)\]", line)
        rows += [mac_row(n - first_row) for n in range(int(missed[1]), int(missed[2]) + 1)] if missed else [line]
    assert "missed lines" in watcher.text and rows == list(map(mac_row, range(count)))


async def test_a_stopped_watcher_in_a_terminal_skips_to_the_present(terminal, attach):
    count = 100_000
    await terminal.write("terminal length 0")
    watcher = await attach(terminal)
    watcher.signal(signal.SIGSTOP)
    assert (await terminal.write(f"show mac address-table {count}")).state == "prompt"
    watcher.stop_drawing()
    watcher.signal(signal.SIGCONT)
    await eventually(lambda: mac_row(count - 1).encode() in watcher.raw)
    before, first, last, after = re.split(r"\[ntm: .* missed lines (\d+)-(\d+)\]", watcher.raw.decode())
    first_row = 5
    for number, is_shown in ((int(first) - 1, True), (int(first) + 1, False), (int(last) - 1, False)):
        assert (mac_row(number - first_row) in before + after) == is_shown
    assert all(mac_row(row) in after for row in range(int(last) + 1 - first_row, count))


async def test_a_notice_shows_over_a_full_screen(ntm, lab, attach):
    device = scripted(b"sw1#", "menu\r", b"menu\r\n\x1b[2J\x1b[9Hfoot\x1b[Hhead")
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write("menu", wait_for="head")
    await attach(terminal, take=True)
    second = await attach(terminal)
    second.type(TAKE)
    await second.shows_status("Another watcher has the keyboard.")
    assert second.rows[:9] == ["head", *[""] * 7, "foot"]
    second.type("x")
    await second.shows_status("another watcher types")


async def test_a_device_cannot_drive_the_watchers_terminal(ntm, lab, home, attach):
    device = scripted(b"sw1#", "go\r", b"go\r\nbefore" + HOSTILE + b"\r\nafter\r\nsw1#" + HOSTILE)
    terminal = await ntm.open(await lab.ssh(device))
    watcher = await attach(terminal)
    async with piped(home, "attach") as plain:
        await plain.shows("sw1#")
        await terminal.write("go", timeout=1)
        await watcher.shows("after")
        await plain.shows("after")
    assert OWN_SEQUENCES.sub("", watcher.raw.decode()).isprintable()
    assert plain.text.replace("\n", "").isprintable()
    assert watcher.screen.title == ""


@pytest.mark.parametrize(
    "ending", ["ctrl-]", "ctrl-c", "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "session", "server", "killed server"]
)
async def test_the_terminal_is_restored_on_every_exit(terminal, attach, home, ending):
    watcher = await attach(terminal, take=ending != "ctrl-c")
    assert not is_cooked(watcher)
    reason = "detached"
    if ending.startswith("ctrl"):
        watcher.type(DETACH if ending == "ctrl-]" else "\x03")
    elif ending.startswith("SIG"):
        watcher.signal(signal.Signals[ending])
    elif ending == "session":
        await run(home, "close", terminal.id)
        reason = "the session has closed: closed_by_operator"
    else:
        os.kill(home.server_pid(), signal.SIGTERM if ending == "server" else signal.SIGKILL)
        reason = "the session has closed" if ending == "server" else "the server has exited"
    assert await watcher.exit_status() == 0
    assert is_cooked(watcher)
    screen, fresh = watcher.screen, pyte.Screen(80, 24)
    assert (screen.mode, screen.margins, screen.cursor.attrs) == (fresh.mode, fresh.margins, fresh.cursor.attrs)
    prompt, farewell = watcher.text.strip().split("\n")[2:]
    assert prompt == "sw1#" and farewell.startswith(f"[{terminal.id}: {reason}")


async def test_raw_mode_comes_back_after_a_suspension(terminal, attach):
    watcher = await attach(terminal)
    watcher.signal(signal.SIGSTOP)
    modes = watcher.modes
    modes[3] |= termios.ECHO | termios.ICANON  # as a shell does
    termios.tcsetattr(watcher.child.child_fd, termios.TCSANOW, modes)
    watcher.signal(signal.SIGCONT)
    await eventually(lambda: not watcher.modes[3] & termios.ECHO)
    await watcher.take()
    assert (await terminal.write("show clock")).error == "operator_control"


async def test_piped_output_is_the_plain_scrollback(terminal, home):
    async with piped(home, "attach") as watcher:
        await watcher.shows("sw1#")
        await terminal.write("show clokc", enter=False)
        await terminal.write(key="ctrl-u")
        await terminal.write("show mac address-table 50")
        await terminal.write("exit")
        assert await watcher.exit_status() == 0
    assert watcher.text.splitlines() == (await terminal.call("read_output", offset=1)).lines


async def test_ctrl_c_ends_a_watcher_whose_pipe_is_full(terminal, home):
    await terminal.write("terminal length 0")
    async with piped(home, "attach") as watcher:
        await watcher.shows("sw1#")
        await terminal.write("show mac address-table 15000")
        watcher.process.send_signal(signal.SIGINT)
        await eventually(lambda: watcher.process.returncode is not None)
    assert watcher.process.returncode == -signal.SIGINT


async def test_no_secret_is_in_the_stream(ntm, lab, attach):
    terminal = await ntm.open(await lab.ssh(Switch()))
    watcher = await attach(terminal)
    await terminal.write("enable")
    await terminal.secret("net/enable")
    await terminal.write("configure terminal")
    await terminal.write("username ops secret ", enter=False)
    await terminal.secret("net/new", inline=True)
    await terminal.write("do show running-config")
    await watcher.shows("\nend")
    assert "snmp-server community <secret:" in watcher.text and "username ops secret <" in watcher.text
    for secret in (PASSWORD, ENABLE_SECRET, "Kd8-", "Nx5-", "$9$Qm3"):
        assert secret.encode() not in watcher.raw


async def test_a_secret_that_trickles_in_never_shows_in_part(ntm, lab, attach):
    text = f"last login with {PASSWORD}\r\nsnmp-server community Zk4-trickle RO\r\n".encode()
    slowly = [step for byte in text for step in (bytes([byte]), 0.02)]
    terminal = await ntm.open(await lab.ssh(scripted(b"sw1#", "go\r", b"go\r\n", *slowly, b"sw1#")))
    watcher = await attach(terminal)
    await terminal.write("go")
    await watcher.shows("with <redacted>\nsnmp-server community <secret:1> RO")
    assert b"with V" not in watcher.raw and b"community Z" not in watcher.raw
