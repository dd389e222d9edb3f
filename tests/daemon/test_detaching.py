"""Real clients go in mid-call, and others go on where they left off."""

import asyncio
import json
import os
import re
import select
import signal
import socket
from subprocess import PIPE

import pytest

from ntm.demo.switch import PASSWORD, Switch, mac_row
from tests.support.client import eventually, serving
from tests.support.home import NTM
from tests.support.listing import listed, until_detached
from tests.support.raw_client import GREETING, raw_serving
from tests.support.seat import piped, run


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
async def test_a_file_stops_at_the_end_of_its_line_and_goes_on_from_there(home, lab, switch, ending):
    lines = ["configure terminal", *(f"vlan {number}" for number in range(1, 300))]
    (home.project / "vlans.cfg").write_text("\n".join(lines))
    goes_on = asyncio.Event()
    switch.extra["vlan 99"] = lambda _: goes_on.wait()
    async with raw_serving(home) as ntm:
        terminal = await ntm.open(await lab.ssh(switch))
        writing = asyncio.create_task(terminal.write(file="vlans.cfg"))
        await eventually(lambda: "vlan 99" in switch.commands)
        await ntm.client.end(ending)
    await until_detached(home, terminal.id)
    assert "(detached)" in (await run(home, "ls")).stdout
    goes_on.set()
    async with serving(home) as ntm:
        overview = await ntm.call("session_status")
        assert overview.status == "[sessions=0 detached=1]"
        assert "the file vlans.cfg was interrupted after line 100 of 300" in overview.text
        assert switch.commands == lines[:100] and writing.done()
        resumed = await ntm.resume(terminal.id)
        told = {name: resumed.opening.keys[name] for name in ("state", "sent", "unsent", "from_line", "warning")}
        assert list(told.values()) == ["prompt", "100", "200", "101", "interrupted"]
        assert (await resumed.write(file="vlans.cfg", from_line=101)).keys["sent"] == "200"
        events = [record["event"] for record in ntm.audit()]
    assert switch.commands == lines
    assert [event for event in events if event in ("secret", "unsent", "detach", "resume")] == [
        *("secret", "unsent", "detach", "resume")
    ]


async def test_a_command_runs_on_and_all_its_output_is_delivered(home, lab, switch):
    goes_on = asyncio.Event()

    async def slow(editor):
        editor.say(f"{mac_row(0)}\n")
        editor.flush()
        await goes_on.wait()
        editor.say(f"{mac_row(1)}\n")

    switch.extra["show slow"] = slow
    async with raw_serving(home) as ntm:
        terminal = await ntm.open(await lab.ssh(switch))
        writing = asyncio.create_task(terminal.write("show slow"))
        while "1 finished" in (status := (await terminal.call("session_status")).text) or "2 unread" not in status:
            await asyncio.sleep(0.02)
    async with serving(home) as ntm:
        (row,) = [line for line in (await ntm.call("session_status")).lines if line.startswith(terminal.id)]
        assert re.search(r" running .* detached .*; last line entered: sw1#show slow$", row) and writing.done()
        asyncio.get_running_loop().call_later(0.3, goes_on.set)
        resumed = await ntm.resume(terminal.id)
        assert resumed.opening.lines == ["show slow", mac_row(0), mac_row(1), "sw1#"]
        assert not (await listed(home))[terminal.id]["detached"]


def request(method, params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"


@pytest.mark.parametrize("make_channel", [os.pipe, lambda: [end.detach() for end in socket.socketpair()]])
@pytest.mark.parametrize("is_taken", [False, True])
async def test_a_reply_counts_as_read_only_if_the_client_took_it(home, lab, switch, make_channel, is_taken):
    async with serving(home) as ntm:
        terminal = await ntm.open(await lab.ssh(switch))
    await until_detached(home, terminal.id)
    ours, its = make_channel()
    front = await asyncio.create_subprocess_exec(NTM, "serve", env=home.environment, stdin=PIPE, stdout=its)
    os.close(its)
    with os.fdopen(ours, "rb", buffering=0) as replies:

        async def ask(method, params, *, takes_reply=True):
            front.stdin.write(request(method, params))
            await asyncio.to_thread(select.select, [replies], [], [], 20)
            return takes_reply and replies.readline()

        await ask("initialize", GREETING)
        await ask("tools/call", {"name": "open_session", "arguments": {"resume": terminal.id}})
        await ask("tools/call", {"name": "terminal_write", "arguments": {"session_id": terminal.id, "data": "! old"}})
        arguments = {"session_id": terminal.id, "data": "show mac address-table 3"}
        await ask("tools/call", {"name": "terminal_write", "arguments": arguments}, takes_reply=is_taken)
        await ask("ping", {}, takes_reply=False)
        waiting = {"name": "terminal_read", "arguments": {"session_id": terminal.id, "wait_for": "never"}}
        front.stdin.write(request("tools/call", waiting))  # its last answer is lost as well
    front.stdin.close()
    await front.wait()
    async with serving(home) as ntm:
        delivered = (await ntm.resume(terminal.id)).opening.text
    assert (mac_row(2) in delivered) != is_taken and "! old" not in delivered


async def test_the_new_policy_judges_the_addresses_of_a_name(home, lab):
    async with serving(home) as ntm:
        terminal = await ntm.open(await lab.ssh(Switch()), host="localhost")
    home.set_policy("hosts: {deny: [127.0.0.0/8]}")
    async with serving(home) as ntm:
        assert (await ntm.call("open_session", resume=terminal.id)).error == "policy_denied"
        assert (ntm.audit()[-1]["event"], ntm.audit()[-1]["outcome"]) == ("resume", "policy_denied")
    assert (await listed(home))[terminal.id]["detached"]


async def test_a_resumed_session_keeps_its_entries_and_can_be_reopened(home, lab):
    switch = Switch()
    async with serving(home) as ntm:
        terminal = await ntm.open(port := await lab.ssh(switch))
    async with serving(home) as ntm:
        assert (await ntm.try_open(port)).keys["detached"] == terminal.id
        resumed = await ntm.resume(terminal.id)
        await resumed.write("enable")
        assert (await resumed.secret("net/enable")).lines[-1].endswith("#")
        assert (await resumed.write("exit")).state == "closed"
        assert (await resumed.call("reopen_session")).state == "prompt"


async def test_a_telnet_session_is_resumed_and_reopened_under_a_watchers_eyes(home, lab):
    port = await lab.telnetd(Switch(hostname="sw1", asks_login=True))
    async with serving(home) as ntm:
        terminal = await ntm.open(port, protocol="telnet", allow_telnet=True)
    async with serving(home) as ntm, piped(home, "attach", "--all") as watcher:
        resumed = await ntm.resume(terminal.id)
        assert resumed.opening.keys["warning"] == "cleartext"
        await watcher.shows("telnet demo@")
        await resumed.write("exit")
        assert (await resumed.call("reopen_session")).state == "prompt"
        await resumed.write("show clock")
        await watcher.shows("sw1>show clock")
    assert PASSWORD not in watcher.text + ntm.everything_kept()
