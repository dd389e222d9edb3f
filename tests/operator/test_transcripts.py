"""Transcripts: masked, played by asciinema, and fit to become tests."""

import json
import stat
from pathlib import Path

import pexpect
import pyte
import pytest

from ntm.demo.switch import ENABLE_SECRET, PASSWORD, Switch
from tests.operator.replay import replay
from tests.support.lab import scripted

KEPT = sorted(Path(__file__).with_name("transcripts").glob("*.cast"))


@pytest.fixture
def home(home):
    home.set_policy("runtime: {transcripts_enabled: true}")
    return home


async def finish(terminal, home):
    """Returns the transcript, and the lines that the session had."""
    await terminal.close()
    (path,) = (home.state / "outputs").glob(f"*-{terminal.id}.cast")
    return path, (await terminal.call("read_output", offset=1, limit=1000)).lines


@pytest.fixture
async def recorded(ntm, lab, home):
    terminal = await ntm.open(await lab.ssh(Switch(hostname="sw1")))
    await terminal.write("enable")
    await terminal.secret("net/enable")
    await terminal.write("show mac address-table 50")
    await terminal.write("show ?")
    await terminal.write("configure terminal\nsnmp-server community Wd2-typed-Hy RW")
    await terminal.write("username ops secret ", enter=False)
    await terminal.secret("net/new", inline=True)
    await terminal.write("end\nshow running-config")
    await terminal.call("terminal_write_sensitive", data="reload")
    await terminal.write("n")
    return await finish(terminal, home)


async def test_there_is_none_by_default(ntm, lab, home):
    home.set_policy("")
    await (await ntm.open(await lab.ssh(Switch()))).close()
    assert not list(home.state.rglob("*.cast"))


async def test_it_is_private_and_masked(recorded):
    path, _ = recorded
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    header, *events = map(json.loads, path.read_text().splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 200, 100)
    assert [event[0] for event in events] == sorted(event[0] for event in events)
    text = "".join(event[2] for event in events)
    assert "snmp-server community <secret:" in text and "--More--" in text
    for secret in (PASSWORD, ENABLE_SECRET, "Kd8-", "Nx5-", "Wd2-", "$9$Qm3"):
        assert secret not in text


async def test_asciinema_plays_it(recorded, home):
    path, lines = recorded
    played, status = pexpect.run(f"asciinema play -s 100 {path}", env=home.environment, withexitstatus=True)
    screen = pyte.Screen(200, 100)
    pyte.ByteStream(screen).feed(played)
    assert status == 0
    assert "\n".join(row.rstrip() for row in screen.display).rstrip().split("\n") == [line.rstrip() for line in lines]


async def test_replaying_it_gives_the_same_lines_and_states(recorded):
    path, lines = recorded
    replayed = replay(path)
    assert replayed.lines == lines
    inputs = [(state, text.rstrip("\r")) for state, text in replayed.inputs]
    for step in ("prompt", "enable"), ("secret", "<redacted>"), ("pager", " "), ("question", "n"):
        assert step in inputs


async def test_what_the_operator_typed_replays_too(ntm, terminal, attach, home):
    watcher = await attach(terminal, take=True)
    watcher.type("show mac address-tablx\x7fe 30\r")
    await watcher.is_at(" --More--")
    watcher.type(" ")
    await watcher.is_at("sw1#")
    await watcher.give_back()
    path, lines = await finish(terminal, home)
    assert replay(path).lines == lines
    assert replay(path).inputs[-1] == ("pager", " ")


async def test_a_takeover_is_recorded_as_resizes(terminal, attach, home):
    watcher = await attach(terminal, take=True)
    await watcher.give_back()
    path, _ = await finish(terminal, home)
    events = map(json.loads, path.read_text().splitlines()[1:])
    assert [text for _, kind, text in events if kind == "r"] == ["80x23", "200x100"]
    assert pexpect.run(f"asciinema play -s 100 {path}", env=home.environment, withexitstatus=True)[1] == 0


async def test_an_unknown_devices_own_bytes_are_kept(ntm, lab, home):
    odd = "list\r\n\x1b[1mпорт\x1b[0m 1\r\n<weiter?>\r\x1b[Kport 2\r\n[box]% "
    terminal = await ntm.open(await lab.ssh(scripted(b"[box]% ", "list\r", odd.encode())))
    await terminal.write("list")
    path, lines = await finish(terminal, home)
    events = list(map(json.loads, path.read_text().splitlines()[1:]))
    assert odd in "".join(text for _, direction, text in events if direction == "o")
    assert replay(path).lines == lines


async def test_no_session_opens_without_its_transcript(ntm, lab, home, switch):
    (home.path / "file").touch()
    home.set_policy("runtime: {transcripts_enabled: true, output_dir: ~/file/outputs}")
    reply = await ntm.try_open(await lab.ssh(switch))
    assert reply.error == "audit_failed" and "output_dir" in reply.text


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_transcript(path):
    assert str(replay(path)) == path.with_suffix(".txt").read_text()
