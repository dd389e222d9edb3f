"""Logins through the real ssh, in both versions."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys

import pytest

from ntm.demo.switch import ENABLE_SECRET, PASSWORD, USER, Switch
from tests.support.client import eventually, serving
from tests.support.home import ENTRIES, PassStore
from tests.support.lab import free_port, make_key, scripted
from tests.support.logins import challenging_server, counting_server


async def test_the_main_job(each_ssh, ntm, lab):
    switch = Switch(hostname="sw1")
    terminal = await ntm.open(await lab.ssh(switch))
    assert terminal.opening.lines == ["Simulated switch. Authorised use only.", "", "sw1>"]
    reply = await terminal.write("show clock")
    assert (
        reply.text
        == f"[session={terminal.id} state=prompt lines=3-5]\nshow clock\n*09:14:07.123 UTC Sat Jan 2 2027\nsw1>"
    )
    assert (await terminal.write("enable")).state == "secret"
    assert (await terminal.secret("net/enable")).lines[-1] == "sw1#"
    visible = " ".join(ntm.home.processes().values())
    assert "StrictHostKeyChecking" in visible
    assert (await terminal.close()).state == "closed"
    assert switch.received.decode() == f"show clock\renable\r{ENABLE_SECRET}\r"
    for secret in (PASSWORD, ENABLE_SECRET):
        assert secret not in visible + ntm.everything_kept()
    assert not ntm.home.programs()


@pytest.mark.parametrize("daemon", ["sshd", "dropbear"])
async def test_real_servers_with_a_password(each_ssh, ntm, lab, daemon):
    port = await getattr(lab, daemon)()
    terminal = await ntm.open(port)
    assert (await terminal.write("echo $TERM $(stty size)")).output == ["vt100 100 200"]
    assert (await terminal.write("seq 450 | less")).output == [str(number) for number in range(1, 451)]
    assert (await ntm.try_open(port, password_entry="net/wrong")).error == "auth_failed"


async def test_keys(each_ssh, ntm, lab):
    key = make_key(lab.folder / "my key 100%", passphrase=ENTRIES["keys/passphrase"])
    port = await lab.sshd(key=key)
    login = {"password_entry": None, "key_file": str(key)}
    terminal = await ntm.open(port, **login, key_passphrase_entry="keys/passphrase")
    assert (await terminal.write("echo in")).output == ["in"]
    assert (await ntm.try_open(port, **login, key_passphrase_entry="net/wrong")).error == "credential_error"
    other = str(make_key(lab.folder / "other"))
    assert (await ntm.try_open(port, password_entry=None, key_file=other)).error == "auth_failed"
    assert (await ntm.try_open(port, password_entry=None, key_file="/no/such")).error == "credential_error"
    assert ENTRIES["keys/passphrase"] not in ntm.everything_kept()


async def test_the_agent_and_default_keys(each_ssh, home, lab):
    in_agent = make_key(lab.folder / "key")
    async with serving(home, SSH_AUTH_SOCK=await lab.agent(in_agent)) as ntm:
        for key in (in_agent, make_key(home.path / ".ssh" / "id_ed25519")):
            terminal = await ntm.open(await lab.sshd(key=key), password_entry=None)
            assert (await terminal.write('echo "[$SSH_AUTH_SOCK]"')).output == ["[]"]


async def test_a_wrong_password_is_sent_once(each_ssh, ntm, lab, switch):
    attempts = []
    reply = await ntm.try_open(
        await lab.ssh(switch, server_factory=counting_server(attempts)), password_entry="net/wrong"
    )
    assert reply.is_error and reply.status == "[error=auth_failed]" and "password_entry" in reply.text
    assert attempts == [ENTRIES["net/wrong"]]


async def test_a_one_time_code_follows_the_password(each_ssh, ntm, lab, switch):
    answers = []
    server = challenging_server({"Password: ": PASSWORD, "Enter PASSCODE: ": "492817"}, answers)
    port = await lab.ssh(switch, server_factory=server)
    terminal = await ntm.open(port)
    assert terminal.opening.state == "secret" and "Enter PASSCODE:" in terminal.opening.text
    assert (await terminal.write("492817")).error == "policy_denied"
    assert (await terminal.write(key="ctrl-\\")).error == "session_busy"
    assert (await terminal.write("492817", allow_plaintext_password=True)).lines[-1] == "sw1#"
    assert answers == [PASSWORD, "492817"]
    second = await ntm.open(port)
    assert (await second.write("111111", allow_plaintext_password=True)).error == "auth_failed"
    assert answers.count(PASSWORD) == 2
    assert "492817" not in ntm.everything_kept()


async def test_a_device_that_asks_again_inside_ssh(ntm, lab):
    switch = Switch(asks_login=True)
    terminal = await ntm.open(await lab.ssh(switch))
    assert terminal.opening.state == "prompt"
    assert switch.received.decode() == f"{USER}\r{PASSWORD}\r"


async def test_a_question_after_login_gets_nothing(ntm, lab):
    device = scripted(b"\r\n", 2.0, b"The password needs to be changed. Change now? [Y/N]:")
    assert (await ntm.open(await lab.ssh(device))).opening.state == "question"
    assert not device.received


async def test_plaintext_needs_its_flag(ntm, lab, switch):
    port, login = await lab.ssh(switch), {"password_entry": None, "password": PASSWORD}
    assert (await ntm.try_open(port, **login)).error == "policy_denied"
    assert (await ntm.open(port, **login, allow_plaintext_password=True)).opening.keys[
        "warning"
    ] == "plaintext_password"
    assert PASSWORD not in ntm.everything_kept()


async def test_failures_name_their_remedy(each_ssh, ntm, lab, switch):
    refused = await ntm.try_open(free_port())
    assert refused.error == "connect_failed" and "refused" in refused.text and "check the port" in refused.text
    silent = await ntm.try_open(await lab.tcp(scripted()), timeout=0.5)
    assert silent.error == "connect_failed" and "No answer in time" in silent.text
    port = await lab.ssh(switch)
    for entry in ("net/absent", "net"):
        missing = await ntm.try_open(port, password_entry=entry)
        assert missing.error == "credential_error" and f"pass insert {entry}" in missing.text
    assert (await ntm.try_open(port, password_entry="net/../top")).error == "invalid_argument"
    await eventually(lambda: not ntm.home.programs())


async def test_a_locked_gpg_key(home, lab, switch):
    locked = PassStore(lab.folder / "locked", {"net/login": PASSWORD}, passphrase="locked away")
    locked.stop_agent()
    async with serving(home, **locked.environment, GPG_TTY="/dev/tty") as ntm:
        reply = await asyncio.wait_for(ntm.try_open(await lab.ssh(switch)), 10)
    locked.stop_agent()
    assert reply.error == "credential_error" and "pass show net/login" in reply.text


async def test_a_live_session_keeps_what_gpg_agent_forgets(home, lab):
    entries = {"net/login": PASSWORD, "net/enable": ENABLE_SECRET, "net/unused": "Un5-never-read"}
    store = PassStore(lab.folder / "locked", entries, passphrase="locked away")
    store.unlock("net/login", "locked away")
    one_enable = ("enable\r", b"enable\r\nPassword: ", f"{ENABLE_SECRET}\r", b"\r\nsw1#")
    port = await lab.ssh(scripted(b"sw1>", *one_enable, *one_enable))

    async def enable(terminal, entry="net/enable"):
        await terminal.write("enable")
        return await terminal.secret(entry)

    async with serving(home, **store.environment) as ntm:
        first = await ntm.open(port)
        await enable(first)
        store.stop_agent()
        assert (await enable(first)).lines[-1] == "sw1#"
        second = await ntm.open(port)
        locked = await enable(second, "net/unused")
        assert locked.error == "credential_error" and "10 idle minutes" in locked.text
        store.insert("net/enable", "Nw2-rotated")
        assert (await second.secret("net/enable")).error == "credential_error"
        await first.close()
        await second.close()
        assert (await ntm.try_open(port)).error == "credential_error"
    store.stop_agent()


async def test_missing_programs(home):
    async with serving(home, PATH=str(home.runtime)) as ntm:
        for protocol, package in (("ssh", "openssh-client"), ("telnet", "inetutils-telnet")):
            reply = await ntm.try_open(1, protocol=protocol, allow_telnet=True)
            assert reply.error == "missing_program" and package in reply.text


async def test_a_real_keyring(home, lab, switch):
    bus = lab.folder / "bus"
    session = {
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={bus}",
        "HOME": str(lab.folder),
        "XDG_RUNTIME_DIR": str(lab.folder),
    }
    lab.start("dbus-daemon", "--session", "--nofork", f"--address=unix:path={bus}", **session)
    await eventually(bus.exists)
    lab.start("sh", "-c", "printf unlock | gnome-keyring-daemon --foreground --unlock --components=secrets", **session)
    names = [
        "dbus-send",
        "--session",
        "--print-reply",
        "--dest=org.freedesktop.DBus",
        "/",
        "org.freedesktop.DBus.ListNames",
    ]
    await eventually(lambda: b"freedesktop.secrets" in subprocess.check_output(names, env=os.environ | session))
    keyring = shutil.which("keyring", path=os.path.dirname(sys.executable))
    subprocess.run([keyring, "set", "lab", "ops"], input=PASSWORD.encode(), env=os.environ | session, check=True)
    port = await lab.ssh(switch)
    async with serving(home, DBUS_SESSION_BUS_ADDRESS=f"unix:path={bus}") as ntm:
        assert (await ntm.open(port, password_entry="keyring:lab/ops")).opening.state == "prompt"
        assert "keyring set lab nobody" in (await ntm.try_open(port, password_entry="keyring:lab/nobody")).text
        for daemon in lab.processes:  # the first session still holds the entry
            os.killpg(daemon.pid, signal.SIGKILL)
        assert (await ntm.open(port, password_entry="keyring:lab/ops")).opening.state == "prompt"
    async with serving(home) as ntm:
        assert (await ntm.try_open(port, password_entry="keyring:lab/ops")).error == "credential_error"
