"""A live device stays connected whether it answers keepalives or not, and a dead link is noticed."""

import asyncio
import socket

import asyncssh
import pytest

from ntm.demo.ssh_server import PasswordLogin
from ntm.demo.switch import USER, Switch
from tests.support.client import eventually

IP_MINTTL = 21


class Gear(PasswordLogin):
    """It counts keepalives, answers them if it is told to, and can serve as a jump host."""

    def __init__(self, *, answers):
        self.answers, self.keepalives = answers, 0

    def connection_made(self, connection):
        self.connection = connection

    def connection_requested(self, *_):
        return True

    def unplug(self):
        """The kernel drops whatever comes for this connection, unacknowledged."""
        self.connection.get_extra_info("socket").setsockopt(socket.IPPROTO_IP, IP_MINTTL, 255)


@pytest.fixture
def open_on(ntm, lab, monkeypatch):
    def on_keepalive(connection, _):
        gear = connection.get_owner()
        gear.keepalives += 1
        if gear.answers:
            connection._report_global_response(True)
        else:
            connection._global_request_queue.pop(0)

    handler = "_process_keepalive_at_openssh_dot_com_global_request"
    monkeypatch.setattr(asyncssh.SSHServerConnection, handler, on_keepalive)
    ntm.home.set_policy("runtime: {keepalive_interval: 1}")

    async def open_on(gear, *, as_jump_host=False, switch=None, **arguments):
        port = await lab.ssh(switch or Switch(hostname="sw1"), server_factory=lambda: gear)
        if not as_jump_host:
            return await ntm.open(port, **arguments)
        jump = {"jump": f"{USER}@127.0.0.1:{port}", "jump_password_entry": "net/login"}
        return await ntm.open(await lab.tcp(Switch()), protocol="console", allow_telnet=True, **jump)

    return open_on


async def has_timed_out(terminal, culprit):
    reply = await terminal.read(wait_for="never", timeout=30)
    return reply.state == "closed" and culprit in reply.text and "not responding" in reply.text


async def test_keepalives(each_ssh, ntm, lab, open_on):
    """All at once, since each takes several intervals."""
    (ntm.home.path / ".ssh" / "config").write_text(
        "Host off\nServerAliveInterval 0\nHost own\nServerAliveInterval 1\nServerAliveCountMax 1\n"
        "Host *\nHostName 127.0.0.1\n"
    )

    async def stays_although_it_never_answers(**route):
        terminal = await open_on(gear := Gear(answers=False), **route)
        await eventually(lambda: gear.keepalives >= 7)
        assert (await terminal.write("show clock")).state == "prompt"

    async def is_unplugged(culprit, **route):
        terminal = await open_on(gear := Gear(answers=False), **route)
        gear.unplug()
        assert await has_timed_out(terminal, culprit)

    async def stops_answering(culprit, **route):
        terminal = await open_on(gear := Gear(answers=True), **route)
        await eventually(lambda: gear.keepalives)
        gear.answers = False
        assert await has_timed_out(terminal, culprit)

    async def stays_while_it_works_on_a_key_in_silence():
        switch = Switch(hostname="sw1")
        switch.extra["show slow"] = lambda editor: editor.flush() or eventually(lambda: gear.keepalives >= 7)
        terminal = await open_on(gear := Gear(answers=False), switch=switch)
        await terminal.write("show slow", timeout=0.2)
        assert (await terminal.write(key="ctrl-t", timeout=30)).state != "closed"
        assert gear.keepalives >= 7

    async def freezes_before_its_first_keepalive():
        terminal = await open_on(gear := Gear(answers=True))
        gear.connection._transport.pause_reading()  # its kernel still acknowledges
        await terminal.write("show clock", timeout=0)
        assert await has_timed_out(terminal, "the target")

    async def follows_the_users_config():
        spared = await open_on(gear := Gear(answers=False), host="off")
        assert await has_timed_out(await open_on(Gear(answers=False), host="own"), "server 127.0.0.1")
        assert not gear.keepalives and (await spared.write("show clock")).state == "prompt"

    await asyncio.gather(
        stays_although_it_never_answers(),
        stays_although_it_never_answers(as_jump_host=True),
        is_unplugged("the target"),
        is_unplugged("the jump host", as_jump_host=True),
        stops_answering("the target"),
        stops_answering("the jump host", as_jump_host=True),
        stays_while_it_works_on_a_key_in_silence(),
        freezes_before_its_first_keepalive(),
        follows_the_users_config(),
    )
