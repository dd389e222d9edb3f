"""`ntm ls`, `ntm close` and `ntm log` across clients, and the sockets that they use."""

import json
import os
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from ntm.demo.switch import Switch
from ntm.operator import protocol
from ntm.operator.client import Connection, OperatorError
from tests.support.client import eventually, serving
from tests.support.listing import listed
from tests.support.seat import piped, run

NOBODY = 65534


@pytest.fixture
async def other(home, lab):
    """A session of a second client."""
    async with serving(home) as ntm:
        yield await ntm.open(await lab.ssh(Switch(hostname="sw2")), read_only=True)


async def test_ls_with_no_server(home):
    assert (await run(home, "ls")).stdout == "No live sessions.\n"
    assert await listed(home) == {}


async def test_ls_and_close_reach_every_client(ntm, terminal, other, home):
    header, *rows = (await run(home, "ls")).stdout.splitlines()
    assert header.split() == ["ID", "STATE", "KEYBOARD", "AGE", "IDLE", "ROUTE"]
    by_id = {row.split()[0]: row for row in rows}
    assert by_id[terminal.id][header.index("STATE") :].split()[:2] == ["prompt", "model"]
    assert "demo@127.0.0.1" in by_id[terminal.id] and by_id[other.id].endswith("(read-only)")
    assert {session["server_pid"] for session in (await listed(home)).values()} == {home.server_pid()}

    for unclear in ("127", "nosuch", ""):
        assert (await run(home, "close", unclear)).returncode != 0
    assert (await run(home, "close", other.id)).stdout == f"Closed {other.id}.\n"
    assert list(await listed(home)) == [terminal.id]
    refused = await other.write("show clock")
    assert refused.error == "session_closed" and "closed_by_operator" in refused.text
    assert [record["actor"] for record in ntm.audit() if record["event"] == "close"] == ["operator"]


async def test_a_stopped_daemon_is_reported(terminal, home):
    os.kill(pid := home.server_pid(), signal.SIGSTOP)
    try:
        result = await run(home, "ls")
    finally:
        os.kill(pid, signal.SIGCONT)
    assert "does not answer" in result.stderr and terminal.id in await listed(home)


async def test_what_a_killed_daemon_left_is_removed(terminal, home):
    session = (await listed(home))[terminal.id]
    os.kill(session["server_pid"], signal.SIGKILL)
    await eventually(lambda: session["server_pid"] not in home.processes())
    folder = Path(session["socket"]).parent
    assert folder.exists()
    result = await run(home, "ls")
    assert (result.stdout, result.stderr) == ("No live sessions.\n", "")
    assert not folder.exists()


async def test_a_socket_that_a_cleaner_took_comes_back_with_the_next_session(ntm, lab, terminal, home):
    shutil.rmtree(home.runtime / "ntm")
    later = await ntm.open(await lab.ssh(Switch()))
    assert set(await listed(home)) == {terminal.id, later.id}


def test_where_sockets_are_looked_for(monkeypatch):
    monkeypatch.delenv("NETWORK_MCP_RUNTIME_DIR", raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", "/somewhere")
    uid = os.getuid()
    assert list(map(str, protocol.roots())) == ["/somewhere/ntm", f"/run/user/{uid}/ntm", f"/tmp/ntm-{uid}"]


async def test_a_folder_that_others_can_enter_is_not_used_until_it_is_mended(lab, home):
    (root := home.runtime / "ntm").mkdir()
    root.chmod(0o777)
    port = await lab.ssh(Switch())
    async with serving(home) as ntm:
        reply = await ntm.try_open(port)
        assert reply.error == "policy_denied" and "0700" in reply.text and not list(root.iterdir())
        root.chmod(0o700)
        assert (await ntm.open(port)).id in await listed(home)


async def test_the_socket_is_private(terminal, home):
    path = Path((await listed(home))[terminal.id]["socket"])
    assert [stat.S_IMODE(part.stat().st_mode) for part in (path, *path.parents[:2])] == [0o600, 0o700, 0o700]


@pytest.mark.skipif(os.getuid() != 0, reason="only root can act as another user")
async def test_no_other_user_can_connect(terminal, home, folder):
    path = Path((await listed(home))[terminal.id]["socket"])

    def ask_as(user):
        request = protocol.encode({"v": protocol.VERSION, "op": "list"})
        argv = ["socat", "-t", "10", "STDIO", f"UNIX-CONNECT:{path}"]
        return subprocess.run(argv, input=request, capture_output=True, user=user, cwd="/")

    assert terminal.id.encode() in ask_as(0).stdout
    assert b"Permission denied" in ask_as(NOBODY).stderr
    # The server checks its peer too, in case the modes are ever loosened.
    for part in (path, *(parent for parent in path.parents if parent.is_relative_to(folder))):
        part.chmod(0o777)
    answer = ask_as(NOBODY)
    assert answer.stdout == b"" and b"Permission denied" not in answer.stderr


async def test_bad_requests_harm_nothing(terminal, home):
    path = Path((await listed(home))[terminal.id]["socket"])
    with pytest.raises(OperatorError, match="another ntm version"):
        Connection(path).ask(v=0, op="list")
    for junk in (b"junk\n", b"[]\n", b"{}\n", b'{"v": 2, "op": "attach", "id": 7}\n', b'{"v": 2, "op": "serve"}\n'):
        connection = Connection(path)
        with connection.socket, pytest.raises((ConnectionResetError, OperatorError)):
            connection.socket.sendall(junk)
            connection.receive()
    assert (await terminal.write("show clock")).state == "prompt"
    assert "Traceback" not in (home.state / "server.log").read_text()


async def test_log_shows_every_server_or_one_session(terminal, other, home):
    await terminal.write("show clock")
    await terminal.write("reload")
    await other.write("show version")
    rows = [row.split(None, 2)[2].split() for row in (await run(home, "log")).stdout.splitlines()]
    assert rows[-3:] == [
        [terminal.id, "model", "write", "`show", "clock`", "class=read"],
        [terminal.id, "model", "write", "sensitive_command", "`reload`"],
        [other.id, "model", "write", "`show", "version`", "class=read"],
    ]
    one = (await run(home, "log", other.id)).stdout
    assert "show version" in one and terminal.id not in one


async def test_log_follows_two_servers_through_rotations(ntm, lab, home):
    audit = home.path / "elsewhere" / "audit.jsonl"
    home.set_policy(f"runtime: {{audit_rotate_bytes: 1000, audit_file: {audit}}}")
    commands = [f"show clock {number}" for number in range(40)]
    async with piped(home, "log", "-f") as log, serving(home) as second:
        terminals = [await server.open(await lab.ssh(Switch())) for server in (ntm, second)]
        for number, command in enumerate(commands):
            await terminals[number % 2].write(command)
            if number % 10 == 9:
                await log.shows(f"`{command}`")
        assert len(list(audit.parent.iterdir())) > 4
        assert log.text.split("`")[1::2] == commands
        assert (await run(home, "log")).stdout == log.text
        # New parts may now get the inodes of the old ones.
        for part in audit.parent.iterdir():
            part.unlink()
        await terminals[0].write("show version")
        await log.shows("`show version`")
        log.process.send_signal(signal.SIGINT)
        assert await log.exit_status() == 0


def test_log_of_nothing_and_of_damaged_or_hostile_records(home):
    assert "Nothing is recorded yet" in home.run("log").stderr
    record = {"v": 1, "ts": "2027-01-02T09:14:07.123+00:00", "event": "write", "outcome": "sent"}
    record |= {"session_id": "sw1-abc", "host": "sw1", "actor": "model", "data": "a\x1b]0;x\x07\nforged"}
    home.state.mkdir(parents=True)
    (home.state / "audit.jsonl").write_text(f'{{"half\n[]\n{json.dumps(record)}\n')
    home.environment["TZ"] = "EST5"
    half, wrong, hostile = home.run("log").stdout.splitlines()
    assert half == '(damaged record) {"half' and wrong == "(damaged record) []"
    assert hostile.startswith("2027-01-02 04:14:07  sw1-abc") and hostile.endswith(r"`a\x1b]0;x\x07\nforged`")


async def test_the_operators_commands_never_import_mcp(terminal, home, seat):
    home.set_policy("defaults: {allow_telnet: false}")
    home.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    watcher = seat("attach")
    await watcher.shows_status("^]")
    printed = [(await run(home, *words)).stderr for words in (["ls"], ["log"], ["--help"], ["close", terminal.id])]
    for text in (watcher.raw.decode(), *printed):
        modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in text.splitlines()}
        assert "click" in modules and not modules & {"mcp", "mcp_types", "keyring", "pexpect"}
