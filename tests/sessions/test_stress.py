"""Things die, fill up and stop answering. Nothing may hang, vanish unreported or stay behind."""

import asyncio
import contextlib
import json
import os
import random
import signal
import subprocess
import sys

import pytest

from ntm.audit import rotated_files
from ntm.demo.switch import USER, mac_row
from tests.support.client import eventually
from tests.support.lab import scripted


async def flood(editor):
    for start in range(0, 200_000, 200):
        editor.say("".join(f"{mac_row(index)}\n" for index in range(start, start + 200)))
        editor.flush()
        await asyncio.sleep(0.002)


@pytest.mark.parametrize("victim", ["device", "bastion", "client", "hop"])
async def test_a_kill_at_a_random_moment(ntm, lab, switch, victim):
    chance = random.Random(victim)
    switch.extra["show x"] = flood
    for delay in [chance.uniform(0, 0.4) for _ in range(3)] + [1.5]:
        # Each is reached through a socat of its own, whose death is that of the link.
        ports, relays = {}, {}
        for name, port in (("device", await lab.ssh(switch)), ("bastion", await lab.sshd())):
            ports[name] = await lab.daemon("socat", "TCP-LISTEN:PORT,bind=127.0.0.1,reuseaddr", f"TCP:127.0.0.1:{port}")
            relays[name] = lab.processes[-1].pid

        async def work(ports=ports):
            jump = {"jump": f"{USER}@127.0.0.1:{ports['bastion']}", "jump_password_entry": "net/login"}
            reply = await ntm.try_open(ports["device"], **jump)
            return (
                reply
                if reply.is_error
                else await ntm.call("terminal_write", session_id=reply.keys["session"], data="show x")
            )

        def clients(mark):
            return [pid for pid, text in ntm.home.processes().items() if mark in text.partition("ProxyCommand")[0]]

        working = asyncio.create_task(work())
        await eventually(lambda: clients(" hop0 "))
        await asyncio.sleep(delay)
        for pid in [relays[victim]] if victim in relays else clients(" hop0 " if victim == "hop" else " -tt "):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        reply = await asyncio.wait_for(working, 20)
        assert reply.state == "closed" or reply.error == "connect_failed", reply
        rows = [line for line in reply.lines[:200] if "DYNAMIC" in line][:-1]
        assert rows == [mac_row(index) for index in range(len(rows))]
        await eventually(lambda: not ntm.home.programs())
    await eventually(lambda: [path.name for path in ntm.home.runtime.glob("ntm/*/*")] == ["control.sock"])


async def test_nothing_is_sent_while_the_audit_cannot_be_written(ntm, lab, terminal, switch):
    audit = ntm.home.state / "audit.jsonl"
    audit.unlink()
    audit.symlink_to("/dev/full")
    for arguments in ({"data": "show clock"}, {"key": "ctrl-c"}):
        reply = await terminal.write(**arguments)
        assert reply.error == "audit_failed" and "No space left" in reply.text
    assert (await ntm.try_open(await lab.ssh(switch))).error == "audit_failed"
    assert not switch.received
    audit.unlink()
    assert (await terminal.write("show clock")).state == "prompt"


async def test_a_device_that_stops_reading(ntm, lab, terminal):
    stuck = await ntm.open(await lab.ssh(scripted(b"sw1#", 600.0), window=1024))
    (client,) = [pid for pid, text in ntm.home.processes().items() if stuck.id in text]
    os.kill(client, signal.SIGSTOP)  # ssh would buffer megabytes before the PTY filled
    assert (await stuck.write("x" * 60_000, timeout=0.3)).state == "running"
    assert (await stuck.write("y" * 60_000, force=True, timeout=0.3)).error == "session_busy"
    assert (await terminal.write("show clock")).state == "prompt"
    assert (await stuck.close()).state == "closed"
    await eventually(lambda: client not in ntm.home.processes())


async def test_keepalives_notice_a_link_that_goes_silent(ntm, lab, switch):
    ntm.home.set_policy("runtime: {keepalive_interval: 1}")
    port = await lab.daemon("socat", "TCP-LISTEN:PORT,bind=127.0.0.1", f"TCP:127.0.0.1:{await lab.ssh(switch)}")
    terminal = await ntm.open(port)
    lab.processes[-1].send_signal(signal.SIGSTOP)
    reply = await terminal.write("show clock")
    assert reply.state == "closed" and "not responding" in reply.text


def test_several_servers_share_and_rotate_one_audit(tmp_path):
    path = tmp_path / "audit.jsonl"
    program = (
        "import sys, pathlib; from ntm.audit import Audit; audit = Audit(pathlib.Path(sys.argv[1]), 20_000)\n"
        "for number in range(2000): audit.record('write', 'sent', sys.argv[2], 'host', 'model', data=number)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, path, name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    records = [json.loads(line) for part in [*rotated_files(path), path] for line in part.read_text().splitlines()]
    for name in "abcd":
        assert [record["data"] for record in records if record["session_id"] == name] == list(range(2000))
    assert len(rotated_files(path)) > 20
