"""An answer gets an Enter only where the question is known to need one. In virtual time."""

import asyncio

import pytest

from ntm.demo.switch import Switch
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time


def asking(question, hostname="sw1"):
    async def ask(editor):
        editor.say(f"got {await editor.line(question)}\n")

    return Switch(hostname=hostname, privileged=True, extra={"go": ask})


@pytest.mark.parametrize("silence", [0.3, 1.3, 2.5, 30.0])
@pytest.mark.parametrize("question", ["Are you sure? [y/n]:", "Go on? [Y/N]:", "Erase? (y/n) ", "Pick one: "])
@in_virtual_time
async def test_no_enter_comes_from_a_timer(ntm, question, silence):
    device = scripted(b"sw1#", "go\r", f"go\r\n{question}".encode(), "y", b"y", silence, b"\r\nReboot now? [confirm]")
    terminal = await ntm.open(device)
    await terminal.write("go")
    with ntm.stopwatch() as watch:
        reply = await terminal.write("y")
    assert watch.seconds < 1
    if silence > 1:
        assert (reply.state, reply.is_guess, reply.keys["warning"]) == ("input", True, "enter_not_sent")
    await asyncio.sleep(60)
    assert device.received == b"go\ry"


@pytest.mark.parametrize(
    ("prompt", "question", "sent"),
    [
        ("<sw1>", "Continue? [Y/N]:", "y\r"),
        ("sw1#", "Continue? [Y/N]:", "y"),
        ("olt1#", "Are you sure to log out? (y/n)[n]:", "y\r"),
        ("sw1#", "Overwrite the file? (Y/N)[N]:", "y"),
        ("sw1#", "Do you want to continue (y/n)[n]?", "y"),
        ("ops@r1> ", "Overwrite the file? (y/n)[n]:", "y"),
        ("sw1#", "Save? [yes/no]: ", "y\r"),
        ("sw1#", "Save configuration [y/n]? ", "y"),
        ("ops@r1> ", "Reboot the system ? [yes,no] (no) ", "y\r"),
        ("ops@host:~$ ", "rm: remove file 'x'? ", "y\r"),
        ("<sw1>", "Proceed? [confirm]", "y"),
    ],
)
@in_virtual_time
async def test_a_line_question_is_known_by_its_family(ntm, prompt, question, sent):
    device = scripted(prompt.encode(), "go\r", f"go\r\n{question}".encode())
    terminal = await ntm.open(device)
    await terminal.write("go")
    await terminal.write("y", timeout=0)
    await asyncio.sleep(60)
    assert device.received.decode() == f"go\r{sent}"


@in_virtual_time
async def test_the_family_follows_a_hop_and_comes_back(ntm):
    question = b"go\r\nContinue? [Y/N]:"
    steps = [b"<sw1>", "r2\r", b"telnet r2\r\nr2#", "go\r", question, "n", b"n\r\nr2#", "exit\r", b"exit\r\n<sw1>"]
    device = scripted(*steps, "go\r", question, "\r", b"n\r\n<sw1>")
    terminal = await ntm.open(device)
    for text in ("telnet r2", "go", "n", "exit", "go", "n"):
        await terminal.write(text)
    assert device.received == b"telnet r2\rgo\rnexit\rgo\rn\r"


@pytest.mark.parametrize("enter", [{"key": "enter"}, {"data": ""}])
@in_virtual_time
async def test_a_question_that_needed_enter_gets_it_from_then_on_in_the_whole_group(ntm, enter):
    switches = [asking(f"Delete port {number}? (y/n) ", f"sw{number}") for number in range(2)]
    first, second = (await ntm.open(*switches)).members
    await first.write("go")
    assert (await first.write("y")).keys["warning"] == "enter_not_sent"
    assert (await first.write(**enter)).lines[-2:] == ["got y", "sw0#"]
    for terminal in (first, second):
        await terminal.write("go")
        assert (await terminal.write("n")).lines[:2] == ["n", "got n"]
    stranger = await ntm.open(asking("Delete port 1? (y/n) "))
    await stranger.write("go")
    assert (await stranger.write("n")).state == "input"


@pytest.mark.parametrize("silence", [0.9, 5.0])
@in_virtual_time
async def test_an_enter_that_was_not_needed_teaches_nothing(ntm, silence):
    question = b"go\r\nSure? (y/n) "
    device = scripted(b"sw1#", "go\r", question, "y", b"y", silence, b"\r\nsw1#", "\r", b"\r\nsw1#", "go\r", question)
    terminal = await ntm.open(device)
    for text in ("go", "y", "", "go", "y"):
        await terminal.write(text)
    assert device.received == b"go\ry\rgo\ry"


@in_virtual_time
async def test_force_sends_an_answer_whole(ntm):
    terminal = await ntm.open(asking("Sure? (y/n) "))
    await terminal.write("go")
    assert (await terminal.write("y", force=True)).lines == ["y", "got y", "sw1#"]


@pytest.mark.parametrize("force", [False, True])
@in_virtual_time
async def test_a_command_is_no_answer_to_a_one_key_question(ntm, force):
    switch = Switch(privileged=True)
    terminal = await ntm.open(switch)
    await terminal.call("terminal_write_sensitive", data="reload")
    assert (await terminal.write("show clock", force=force)).error == "session_busy"
    await terminal.write("no", force=force)
    assert switch.received == b"reload\rn"
    assert [record["data"] for record in ntm.audit() if "data" in record] == ["reload", "n"]


@pytest.mark.parametrize(
    "arguments", [{"key": "enter"}, {"key": "y"}, {"key": "space"}, {"key": "ctrl-m"}, {"data": "y", "enter": False}]
)
@in_virtual_time
async def test_no_key_answers_a_question_that_no_reply_has_shown(ntm, arguments):
    device = scripted(b"sw1#", "clear\r", 0.3, b"clear\r\nSure? [confirm]")
    terminal = await ntm.open(device)
    await terminal.write("clear", timeout=0)
    await asyncio.sleep(1)
    refusal = await terminal.write(**arguments)
    assert (refusal.error, refusal.lines[-1], device.received) == ("session_busy", "Sure? [confirm]", b"clear\r")
    assert not (await terminal.write(**arguments, timeout=1)).is_error and device.received != b"clear\r"


@pytest.mark.parametrize("key", ["ctrl-c", "esc", "break"])
@in_virtual_time
async def test_control_keys_pass_at_an_unseen_question(ntm, key):
    terminal = await ntm.open(scripted(b"sw1#", "clear\r", 0.3, b"clear\r\nSure? [confirm]"))
    await terminal.write("clear", timeout=0)
    await asyncio.sleep(1)
    assert not (await terminal.write(key=key, timeout=1)).is_error
    assert ntm.audit()[-1]["key"] == key


@in_virtual_time
async def test_text_at_a_guessed_question_is_classed_as_a_command(ntm):
    def pausing():
        return scripted(b"sw1#", "\r", b"show x\r\nCollecting statistics: ", 10.0, b"done\r\nsw1#")

    device = pausing()
    terminal = await ntm.open(device, read_only=True)
    reply = await terminal.write("show x")
    assert (reply.state, reply.is_guess) == ("question", True)
    assert (await terminal.write("write memory")).error == "read_only" and device.received == b"show x\r"
    terminal = await ntm.open(pausing())
    await terminal.write("show x")
    assert (await terminal.write("reload")).error == "sensitive_command"
    await terminal.write("write memory", timeout=0)
    assert ntm.audit()[-1]["class"] == "change"
