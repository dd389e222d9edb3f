"""Real programs behind sshd, watched in tmux beside plain ssh."""

import json
import re

import pytest

from ntm.screen.renderer import SEQUENCE
from tests.support.client import eventually
from tests.support.home import NTM
from tests.support.lab import make_key, scripted
from tests.support.tmux import Tmux

PROMPT = "ops@box:~$"
SHELL = f"ForceCommand=env 'PS1={PROMPT} ' LANG=C.UTF-8 LESSHISTFILE=- bash --norc"
VI = "vi -u NONE -N -n -i NONE"
SECRET, PLAIN_SECRET = "Zx9q-Wv7k+Lp2m", "winter"


@pytest.fixture
def home(home):
    home.set_policy("runtime: {transcripts_enabled: true}")
    return home


@pytest.fixture
def tmux(folder, home):
    tmux = Tmux(folder, home.environment)
    yield tmux
    tmux.close()


@pytest.fixture
async def port(lab, folder):
    return await lab.sshd(SHELL, key=make_key(folder / "key"))


@pytest.fixture
async def terminal(ntm, port):
    return await ntm.open(port)


@pytest.fixture
def watch(tmux):
    async def start(terminal):
        pane = tmux.open(NTM, "attach", terminal.id)
        await pane.shows("model types")
        return pane

    return start


@pytest.fixture
async def plain(tmux, port, folder):
    """Its window is as large as a watcher's is without the status row."""
    options = ["-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "-oLogLevel=ERROR"]
    ssh = ["ssh", "-F", "/dev/null", "-i", folder / "key", *options, "-p", port, "demo@127.0.0.1"]
    pane = tmux.open("env", "TERM=vt100", *ssh, rows=23)
    await pane.shows(PROMPT)
    return pane


@pytest.fixture
def file(folder):
    path = folder / "file"
    path.write_text("".join(f"line {n} 界{' long' * 25 if n % 37 == 0 else ''}\n" for n in range(1, 400)))
    return path


async def take(watcher):
    watcher.press("C-t")
    await watcher.shows("YOU type")


def picture(pane):
    return re.sub(r"(?:\x1b\[\d+m|\n)+$", "", "\n".join(pane.styled_rows[:23]))


async def look_alike(watcher, plain, text):
    def are_alike():
        return text in plain.text and picture(watcher) == picture(plain) and watcher.cursor == plain.cursor

    await watcher.until(are_alike, plain)


async def press_in_both(watcher, plain, steps):
    for *keys, text in steps:
        watcher.press(*keys)
        plain.press(*keys)
        await look_alike(watcher, plain, text)


async def test_vi_after_a_takeover(ntm, terminal, watch, plain, file):
    watcher = await watch(terminal)
    await take(watcher)
    steps = [
        (f"{VI} {file}", "Enter", "line 22"),
        ("Down", "Down", "Right", "ihello", "Enter", "there", "thereine 3"),
        ("Up", "Left", "X", "lhelXlo"),
        ("Escape", "lhelXlo"),
        ("oPassword:", "Password:"),
        ("BSpace", "s", "Passwords"),
        ("Escape", "Passwords"),
        ("C-f", "line 37"),
        ("C-y", "C-y", "line 18"),
        (":set hlsearch", "Enter", "/long", "Enter", "/long"),
        ("Gdd", "line 398"),
        (":set nohlsearch | 1", "Enter", "line 1 "),
    ]
    await press_in_both(watcher, plain, steps)
    watcher.press(":wq", "Enter")
    await watcher.shows(PROMPT)
    watcher.press("echo after", "Enter")
    await watcher.shows("\nafter\n")
    assert file.read_text().split("\n")[2:5] == ["lhelXlo", "Passwords", "thereine 3 界"]
    watcher.press("C-t")
    await watcher.shows("model types")
    assert not (await terminal.read()).is_guess
    assert (await terminal.write("stty size")).output == ["100 200"]
    typed = [record["data"] for record in ntm.audit() if (record["actor"], record["event"]) == ("operator", "write")]
    assert typed[-2:] == [":wq", "echo after"]


async def test_less_after_a_takeover(terminal, watch, plain, file):
    watcher = await watch(terminal)
    await take(watcher)
    steps = [
        (f"clear; less {file}", "Enter", "line 22"),
        ("Space", "line 43"),
        ("b", "line 1 "),
        ("Down", "Down", "line 24"),
        ("/long", "Enter", "line 57"),
        ("Up", "line 36"),
        ("Right", "\n\n\n"),
        ("Left", "G", "(END)"),
        ("q", PROMPT),
        ("clear", "Enter", f"{PROMPT}\n\n"),
    ]
    await press_in_both(watcher, plain, steps)


def layout(pane):
    """Of top's heading, whose numbers change."""
    return [re.sub(r"[\d. ]+(?![\d;]*m)", "", row) for row in pane.styled_rows[1:7]]


async def test_top_shows_its_head_whether_watched_or_taken(terminal, watch, plain):
    watcher = await watch(terminal)
    await terminal.write("top -d 0.5", timeout=0)
    plain.press("top -d 0.5", "Enter")
    for size in ("the model's", "the operator's"):
        await watcher.until(lambda: watcher.rows[0].startswith("top - ") and layout(watcher) == layout(plain), plain)
        await watcher.until(lambda: "\x1b[7m  PID" in watcher.styled_rows[6], plain)
        await watcher.until(lambda: re.match(r" *\d+ \w+ +[\w-]+ +-?\d+ ", watcher.rows[-2]), plain)
        if size == "the model's":
            await take(watcher)


async def test_attaching_in_the_middle_of_vi_and_following_its_cursor(terminal, watch, plain, file):
    await terminal.write(f"{VI} {file}", wait_for="line 99")
    plain.press(f"{VI} {file}", "Enter")
    watcher = await watch(terminal)
    await look_alike(watcher, plain, "line 22")

    def is_at(text):
        row, column = watcher.cursor
        return watcher.rows[row][column:].startswith(text)

    for keys, text in (("74G", "line 74"), ("$b", "long"), ("50G0", "line 50"), ("gg", "line 1 ")):
        await terminal.write(keys, enter=False, force=True, timeout=0)
        await watcher.until(lambda text=text: is_at(text))
    watcher.press("C-]")
    await watcher.shows("detached]")
    assert "line 21" in watcher.text and "model types" not in watcher.text
    assert watcher.tell("#{alternate_on} #{keypad_cursor_flag} #{scroll_region_lower} #{cursor_flag}") == "0 0 23 1"


async def test_the_models_cursor_keys_are_those_that_the_program_asked_for(terminal, watch, file):
    watcher = await watch(terminal)
    await terminal.write(f"less {file}", wait_for="line 99", pager=False)
    await watcher.until(lambda: watcher.rows[21].startswith("line 99 "))
    await terminal.write(key="down", pager=False, timeout=0)
    await watcher.until(lambda: watcher.rows[21].startswith("line 100 "))


async def test_lines_reach_the_history_once_and_in_colour_around_a_program(terminal, watch, file):
    watcher = await watch(terminal)
    await terminal.write(r"seq -f 'before %g' 150; printf '\033[1;38;5;208m%0100d\033[m\n' 7")
    await watcher.until(lambda: any(row.startswith("\x1b[1m\x1b[38;5;208m000") for row in watcher.styled_rows))
    await terminal.write(f"{VI} {file}", wait_for="line 99")
    await watcher.shows("line 22")
    await terminal.write(":q", force=True)
    await terminal.write("seq -f 'after %g' 150", force=True)
    await watcher.until(lambda: {"after 100", "after 150"} <= set(watcher.all_lines))
    lines = [line for line in watcher.all_lines if re.fullmatch(r"(before|after) \d+|0+7", line)]
    assert lines == [*(f"before {n}" for n in range(1, 151)), f"{7:0100}", *(f"after {n}" for n in range(1, 151))]


async def test_a_device_that_addresses_only_its_last_row_gives_plain_history(ntm, lab, watch):
    lines = [f"port {number} {'x' * 90}" for number in range(60)]
    reply = "\x1b[24;5Hgo\x1b[1;24r\x1b[24;1H\r\n" + "".join(f"{line}\r\n" for line in lines) + "\x1b[24;1H\x1b[2Ksw1#"
    terminal = await ntm.open(await lab.ssh(scripted(b"\x1b[24;1Hsw1#", "go\r", reply.encode())))
    watcher = await watch(terminal)
    await terminal.write("go")
    await watcher.shows("port 59")
    assert [line for line in watcher.all_lines if line.startswith("port")] == lines


@pytest.mark.parametrize("program", ["vi", "less"])
async def test_secrets_in_a_program(ntm, terminal, watch, folder, program):
    key = make_key(folder / "host_key").read_text().split("\n")
    lines = [f"snmp-server community {SECRET} RO", f"{'x' * 64} password {SECRET[::-1]} end", f"secret {PLAIN_SECRET}"]
    (file := folder / "config").write_text("\n".join([*lines, *(f"line {n}" for n in range(40)), *key, "last"]))
    watcher = await watch(terminal)
    await take(watcher)
    steps = {
        "vi": [
            (f"{VI} {file}", "Enter", "line 17"),
            (":set hlsearch", "Enter", "/mmuni\\|v7", "Enter", "/mmuni"),
            ("0fZ", "llx", "iQ", "Escape", ":echo 1+1", "Enter", "\n2\n"),
            ("0dw", "x", "ommunity"),
            ("jj0x", "\necret"),
            ("G", "last"),
            ("ggOenable secret ", *"Typed-9f3k", "Escape", "enable secret"),
            (":set nowrap", "Enter", "jj$", " end"),
            (":set number", "Enter", "G", "last"),
            (":q!", "Enter", PROMPT),
        ],
        "less": [
            (f"less {file}", "Enter", "line 17"),
            ("G", "last"),
            ("g", "snmp-server"),
            ("/mmuni|v7", "Enter", "j", "j", "line 19"),
            ("k", "k", "snmp-server"),
            ("26", "Right", " RO\n"),
            ("50", "Right", "\n\n\n"),
            ("q", PROMPT),
        ],
    }
    seen = []
    for *keys, text in steps[program]:
        watcher.press(*keys)
        await watcher.shows(text)
        seen.append(watcher.text)
        await terminal.read(screen=True, timeout=0)
    await terminal.call("read_output", offset=1, limit=1000)
    await terminal.close()
    (transcript,) = ntm.home.state.rglob("*.cast")
    played = "".join(json.loads(line)[2] for line in transcript.read_text().splitlines()[1:])
    shown = "\n".join([*seen, *watcher.all_lines, ntm.everything_kept(), SEQUENCE.sub("", played)])
    assert "community <secret:" in seen[0]
    for secret, size in [
        (SECRET, 4),
        (SECRET[::-1], 4),
        (PLAIN_SECRET, 6),
        ("Typed-9f3k", 5),
        *((k, 12) for k in key[1:-2]),
    ]:
        pieces = [secret[start : start + size] for start in range(len(secret) - size + 1)]
        assert not [line for line in shown.split("\n") if any(piece in line for piece in pieces)]


async def test_the_size_follows_the_window_during_a_takeover(terminal, watch):
    watcher = await watch(terminal)
    await take(watcher)
    watcher.press("while sleep 0.1; do stty size; done", "Enter")
    await watcher.shows("\n23 80\n")
    watcher.resize(100, 30)
    await watcher.shows("\n29 100\n")
    watcher.resize(10, 3)
    await eventually(lambda: "5 20" in watcher.all_lines)
