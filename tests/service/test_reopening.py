"""reopen_session."""

import asyncio

import asyncssh
import pytest

from ntm.demo.switch import PASSWORD, USER, Switch
from tests.support.lab import scripted
from tests.support.virtual_link import DirectLink
from tests.support.virtual_ntm import in_virtual_time


def hanging_up():
    return scripted(b"sw1#", "\r", b"show x\r\nold\r\nsw1#", "\r", b"")


async def test_the_id_the_output_and_the_limits_stay(ntm, lab, home):
    home.set_policy("runtime: {transcripts_enabled: true}")
    key = {"server_host_keys": [asyncssh.generate_private_key("ssh-ed25519")]}
    port = await lab.ssh(hanging_up(), **key)
    terminal = await ntm.open(port, read_only=True)
    await terminal.write("show x")
    lab.stop_listening()
    assert (await terminal.write("exit")).state == "closed"
    assert (await terminal.call("reopen_session", timeout=0.5)).error == "connect_failed"
    reopening = asyncio.create_task(terminal.call("reopen_session"))
    await asyncio.sleep(0.5)
    assert (await terminal.call("reopen_session")).error == "session_busy"
    await lab.ssh(scripted(b"sw1#", "\r", b"show x\r\nnew\r\nsw1#"), port=port, **key)
    reply = await reopening
    assert (reply.keys["session"], reply.state) == (terminal.id, "prompt")
    assert (await terminal.write("show x", diff=True)).lines == ["- old", "+ new"]
    assert (await terminal.write("write")).error == "read_only"
    assert (await terminal.call("reopen_session")).keys["warning"] == "still_open"
    assert all(path.read_text().count('"version"') == 1 for path in home.state.rglob("*.cast"))


@pytest.mark.parametrize("change", ["password", "key"])
async def test_never_after_a_refused_password_or_a_changed_key(ntm, lab, change):
    host_key = lab.folder / "key"
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(host_key)
    host_key.chmod(0o600)
    port = await lab.sshd(host_key=host_key)
    terminal = await ntm.open(port, host_key_policy="accept_changed")
    await terminal.write("exit")
    lab.processes[-1].kill()
    lab.processes[-1].wait()
    await lab.sshd(port=port, **({"password": "another", "host_key": host_key} if change == "password" else {}))
    code = {"password": "auth_failed", "key": "host_key_changed"}[change]
    assert (await terminal.call("reopen_session")).error == code
    assert (await terminal.call("reopen_session")).error == "policy_denied"
    assert sum(record["outcome"] == "started" for record in ntm.audit()) == 2


async def test_not_what_the_operator_has_ended_or_the_policy_now_denies(ntm, lab, home):
    port = await lab.ssh(Switch())
    ended, denied = await ntm.open(port, also_hosts="*"), await ntm.open(port)
    await asyncio.to_thread(home.run, "close", ended.id)
    for arguments in ({}, {"host": "127.0.0.1"}):
        assert "closed_by_operator" in (await ended.call("reopen_session", **arguments)).text
    await denied.close()
    home.set_policy("hosts: {deny: [127.0.0.1]}")
    assert (await denied.call("reopen_session")).error == "policy_denied"


@pytest.mark.parametrize("is_in_a_try", [False, True])
@pytest.mark.parametrize("ended_by", ["closed_by_operator", "max_lifetime", "was closed"])
async def test_retries_end_with_the_session(ntm, lab, home, ended_by, is_in_a_try):
    home.set_policy("runtime: {session_max_lifetime: 4}" if ended_by == "max_lifetime" else "")
    port = await lab.ssh(Switch())
    terminal = await ntm.open(port)
    lab.stop_listening()
    await terminal.write("exit")
    if is_in_a_try:
        await lab.tcp(scripted(600.0), port=port)
    reopening = asyncio.create_task(terminal.call("reopen_session", timeout=60))
    await asyncio.sleep(0.3)
    if ended_by == "closed_by_operator":
        assert (await asyncio.to_thread(home.run, "close", terminal.id)).returncode == 0
    elif ended_by == "was closed":
        await terminal.close()
    assert ended_by in (await asyncio.wait_for(reopening, 20)).text


@in_virtual_time
async def test_reopening_does_not_renew_the_lifetime(ntm):
    ntm.policy = type(ntm.policy)(runtime={"session_max_lifetime": 100})
    terminal = await ntm.open(Switch())
    await asyncio.sleep(60)
    await terminal.close()
    ntm.links["host0"] = DirectLink(Switch())
    assert (await terminal.call("reopen_session")).state == "prompt"
    await asyncio.sleep(41)
    assert "max_lifetime" in (await terminal.call("reopen_session")).text


async def test_other_hosts_need_also_hosts(ntm, lab):
    port = await lab.ssh(Switch())
    for address in ("127.0.0.2", "127.0.0.9"):
        await lab.ssh(Switch(), address, port)
    plain, wide = await ntm.open(port), await ntm.open(port, also_hosts="127.0.0.0/30, *.example", read_only=True)
    assert (await plain.call("reopen_session", host="127.0.0.2")).error == "policy_denied"
    assert (await wide.call("reopen_session", host="127.0.0.9")).error == "policy_denied"
    assert (await wide.call("reopen_session", host="root@127.0.0.2")).error == "invalid_argument"
    other = (await wide.call("reopen_session", host="127.0.0.2")).keys["session"]
    assert other != wide.id and (await ntm.call("terminal_write", session_id=other, data="write")).error == "read_only"
    assert (await ntm.try_open(port, also_hosts="10.0.0.1-9")).error == "invalid_argument"


@in_virtual_time
async def test_a_console_is_logged_in_to_again_without_hanging_up(ntm):
    login = [b"\r\nUsername: ", f"{USER}\r", f"{USER}\r\nPassword: ".encode(), f"{PASSWORD}\r", b"\r\nsw1#"]
    terminal = await ntm.open(scripted(*login, "\r", b"reload\r\nbooting", 60.0, *login))
    await terminal.call("terminal_write_sensitive", data="reload", timeout=1)
    reply = await terminal.call("reopen_session", timeout=120)
    assert (reply.state, reply.lines[-1]) == ("prompt", "sw1#") and "warning" not in reply.keys


@in_virtual_time
async def test_the_first_write_after_a_takeover_that_moved_the_prompt_is_refused(ntm):
    terminal = await ntm.open(switch := Switch(hostname="sw1", privileged=True))
    for typed, is_refused in (("show clock\r", False), ("configure terminal\rinterface Gi0/1\r", True)):
        seat = ntm.seat(terminal.id)
        seat.take_keyboard()
        seat.type(typed)
        await asyncio.sleep(3)
        await seat.give_back()
        reply = await terminal.write("do show version" if is_refused else "show version")
        assert reply.is_error == is_refused
    assert "at `sw1#` and left it at `sw1(config-if)#`" in reply.text and switch.commands[-1] == "interface Gi0/1"
    assert not (await terminal.write("end")).is_error
