"""Prompts, questions, pagers and logins that are read by their form or their behaviour. In virtual time."""

import asyncio

import pytest

from ntm.demo.switch import PASSWORD, USER
from tests.support import virtual_time
from tests.support.lab import scripted
from tests.support.lines import fault_in
from tests.support.virtual_ntm import in_virtual_time


def showing(*prompts):
    """Greets with the first prompt, and answers each `show x` with the next."""
    steps = [prompts[0].encode()]
    for prompt in prompts[1:]:
        steps += ["\r", f"show x\r\nfine\r\n{prompt}".encode()]
    return scripted(*steps)


@pytest.mark.parametrize(
    "prompts",
    [
        [f"[{count}]nat1# " for count in range(8, 13)],
        [f"10:00:0{second} nat1# " for second in range(5)],
        [f"box {count} ready: " for count in range(8, 13)],
        *([prompt] * 5 for prompt in ("> ", "North Quay- SO-1-42: ", "=> ", "~ # ", "ok ", "Command? ")),
    ],
    ids=lambda prompts: prompts[0],
)
@in_virtual_time
async def test_a_line_that_took_a_command_and_came_back_is_a_prompt(ntm, prompts):
    terminal = await ntm.open(showing(*prompts))
    first = await terminal.write("show x")
    with ntm.stopwatch() as watch:
        paste = await terminal.write("show x\nshow x\nshow x")
    assert first.state == paste.state == "prompt" and not (first.is_guess or paste.is_guess)
    assert "unsent" not in paste.keys and watch.seconds < 0.01


@pytest.mark.parametrize("prompt", ["=> ", "~ # ", "> ", "[9]nat1# "])
@in_virtual_time
async def test_a_short_prompt_opens_as_a_prompt(ntm, prompt):
    assert (await ntm.open(showing(prompt))).opening.state == "prompt"


@pytest.mark.parametrize(
    "question",
    [
        "This command will reboot the system. (y/n)?  [n] ",
        "Overwrite file [startup-config] ?[Yes/press any key for no]....",
        'To revert, type "r" or hit any other key to continue.\r\nThe session goes on after that.',
        "1. Show\r\n2. Change\r\n3. Leave\r\n\r\nEnter your option : ",
    ],
)
@in_virtual_time
async def test_a_question_is_soon_known_by_its_form(ntm, question):
    terminal = await ntm.open(scripted(b"sw1#", "\r", f"go\r\n{question}".encode()))
    with ntm.stopwatch() as watch:
        reply = await terminal.write("go")
    assert reply.state == "question" and watch.seconds < 0.6


@pytest.mark.parametrize("label", ["Password  [cisco]: ", "Confirm enable secret [<Use current secret>]: ", "Пароль:"])
def test_a_secret_prompt_is_known_by_its_word(label):
    assert virtual_time.run(fault_in("secret", label.encode())) is None


@pytest.mark.parametrize("labels", [("CPPM_UserName:", "CPPM_Password:"), ("Логин: ", "Пароль: ")])
@in_virtual_time
async def test_a_login_with_renamed_prompts(ntm, labels):
    device = scripted(labels[0].encode(), "\r", f"{USER}\r\n{labels[1]}".encode(), "\r", b"\r\nsw1#")
    terminal = await ntm.open(device)
    assert terminal.opening.state == "prompt" and device.received.decode() == f"{USER}\r{PASSWORD}\r"


@pytest.mark.parametrize("pause", [0.03, 0.9, 3.0])
@in_virtual_time
async def test_a_login_goes_on_after_a_pause_in_the_banner(ntm, pause):
    banner = [b"#######\r\n# ", pause, b"lab #\r\n#######\r\nUsername: "]
    device = scripted(*banner, "\r", f"{USER}\r\nPassword: ".encode(), "\r", b"\r\nsw1#")
    terminal = await ntm.open(device)
    assert terminal.opening.is_guess or terminal.opening.lines[-1] == "sw1#"
    await asyncio.sleep(5)
    reply = await terminal.read()
    assert (reply.state, reply.is_guess) == ("prompt", False) and device.received.decode() == f"{USER}\r{PASSWORD}\r"


@pytest.mark.parametrize("pause", [0.03, 0.4, 3.0])
@in_virtual_time
async def test_a_pause_after_a_label_with_a_choice_is_no_certain_question(ntm, pause):
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"show map\r\n  PFS (Y/N): ", pause, b"N\r\nsw1#"))
    reply = await terminal.write("show map")
    assert (reply.state, reply.is_guess) == (("question", True) if pause > 1 else ("prompt", False))


@pytest.mark.parametrize(
    "marker",
    [
        "--More-- <space> next page, <cr> one line, <q> quit",
        "More: <space>, One line: <return>, Quit: q or <ctrl>+z",
        "....press ENTER to next line, Q to quit, other key to next page....",
        "Hit SPACE to scroll on, or Q to stop",
    ],
)
@in_virtual_time
async def test_a_pager_is_known_by_the_keys_that_it_names(ntm, marker):
    erasure = f"\r{' ' * len(marker)}\r".encode()
    device = scripted(b"sw1#", "\r", f"show x\r\none\r\n{marker}".encode(), " ", erasure + b"two\r\nsw1#")
    reply = await (await ntm.open(device)).write("show x")
    assert reply.lines == ["show x", "one", "two", "sw1#"] and device.received == b"show x\r "


@pytest.mark.parametrize("pause", [0.1, 0.7, 5.0])
@in_virtual_time
async def test_a_pause_after_the_first_colon_of_a_route_draws_no_key(ntm, pause):
    device = scripted(b"sw1#", "\r", b"show route\r\nRoutes\r\n:", pause, b":/0 via fe80::1\r\nsw1#")
    terminal = await ntm.open(device)
    reply = await terminal.write("show route")
    await asyncio.sleep(10)
    assert "::/0 via fe80::1" in (await terminal.call("read_output")).lines and device.received == b"show route\r"
    assert reply.is_guess or reply.state == "prompt"


@pytest.mark.parametrize(
    ("menu", "choice", "answer"),
    [("Select a port: ", "3", "Connected to port 3.\r\n"), ("ts1> ", "connect 3", ""), ("ts1#", "3", "")],
)
@in_virtual_time
async def test_a_silent_line_behind_a_port_menu_says_how_to_wake_it(ntm, menu, choice, answer):
    device = scripted(f"3. core1\r\n{menu}".encode(), "\r", f"{choice}\r\n{answer}".encode(), "\r", b"\r\ncore1#")
    terminal = await ntm.open(device)
    with ntm.stopwatch() as watch:
        reply = await terminal.write(choice, force=True)
    assert reply.state == "quiet" and 'data=""' in reply.text and watch.seconds < 2.5
    assert device.received.decode() == f"{choice}\r"
    assert (await terminal.write("")).state == "prompt"


@in_virtual_time
async def test_a_prompt_that_is_drawn_and_erased_before_the_reply_ends_nothing(ntm):
    whole = ["\r", b"show x\r\nctl> \r\x1b[Kfine\r\nctl> "]
    parted = ["\r", b"disable none\r\nctl> ", 0.05, b"\r\x1b[Ksyntax error\r\nctl> "]
    device = scripted(b"ctl> ", *whole, *parted)
    terminal = await ntm.open(device)
    await terminal.write("show x")
    reply = await terminal.write("disable none\ndisable lab")
    assert (reply.keys.get("rejected"), device.received) == ("1", b"show x\rdisable none\r")


@pytest.mark.parametrize("pause", [0.05, 0.6, 30])
@in_virtual_time
async def test_a_prompt_that_is_known_to_flash_ends_no_first_command(ntm, pause):
    device = scripted(b"bird> ", "\r", b"disable none\r\nbird> ", pause, b"\r\x1b[Ksyntax error\r\nbird> ")
    reply = await (await ntm.open(device)).write("disable none\ndisable lab")
    assert reply.is_guess if pause > 1 else reply.keys.get("rejected") == "1"
    assert device.received == b"disable none\r"


@in_virtual_time
async def test_a_flashing_prompt_ends_an_empty_reply_at_once_when_it_is_back(ntm):
    terminal = await ntm.open(scripted(b"bird> ", "\r", b"show route\r\nbird> \r\x1b[Kbird> "))
    with ntm.stopwatch() as watch:
        reply = await terminal.write("show route")
    assert (reply.state, reply.is_guess) == ("prompt", False) and watch.seconds <= 0.11


@in_virtual_time
async def test_a_prompt_that_makes_way_for_a_message_slows_nothing(ntm):
    logged = b"set a\r\nsw1#\r\x1b[K%SYS-5-CONFIG_I: done\r\nsw1#"
    terminal = await ntm.open(scripted(b"sw1#", "\r", logged, "\r", b"set b\r\nsw1#"))
    await terminal.write("set a")
    with ntm.stopwatch() as watch:
        await terminal.write("set b")
    assert watch.seconds < 0.01
