"""Line ends, Synch, and telnet clients of either lineage."""

import asyncio
import re
import subprocess
from pathlib import Path

import pexpect
import pytest

from ntm.connect import telnet_client
from ntm.demo.switch import PASSWORD, USER
from ntm.errors import NtmError
from telnet_peer import LostSynch, TelnetPeer
from tests.support.client import eventually, serving
from tests.support.lab import scripted

TELNET = {"protocol": "telnet", "allow_telnet": True}
ECHO, SGA, BINARY = b"\xff\xfb\x01", b"\xff\xfb\x03", b"\xff\xfb\x00\xff\xfd\x00"
MODES = [b"", ECHO, b"\xff\xfd\x03", SGA, ECHO + SGA, BINARY, ECHO + SGA + BINARY, SGA + b"\xff\xfc\x03"]


def typed_to(device):
    return re.sub(rb"\xff[\xfb-\xfe].", b"", bytes(device.received), flags=re.DOTALL)


async def test_enter_is_what_plain_telnet_sends_in_each_mode(ntm, lab):
    for mode in MODES:
        by_plain, by_ntm = scripted(b"sw1#"), scripted(b"sw1#")
        plain = pexpect.spawn("telnet", ["127.0.0.1", str(await lab.tcp(by_plain, mode))], env=ntm.home.environment)
        await asyncio.to_thread(plain.expect, "sw1#")
        plain.send("a\r")
        await (await ntm.open(await lab.tcp(by_ntm, mode), **TELNET)).write("a", timeout=0)
        await eventually(lambda devices=(by_plain, by_ntm): all(len(typed_to(device)) > 1 for device in devices))
        plain.close(force=True)
        assert typed_to(by_ntm) == typed_to(by_plain), mode


def logging_in(greeting, line_end):
    return scripted(
        *(greeting, f"{USER}{line_end}", b"\r\nPassword: ", f"{PASSWORD}{line_end}", b"\r\nsw1>"),
        *(f"show x{line_end}", b"show x\r\nsw1>"),
    )


@pytest.mark.parametrize(
    ("mode", "greeting", "line_end", "by_model"),
    [
        (b"", b"Username: ", "\r\n", False),
        (ECHO + SGA, b"Please Enter Login Name: ", "\r\n", False),
        (ECHO + SGA, b"Please Enter Login Name: ", "\r\n", True),
        (ECHO + SGA, b"UserName:", "\r\0", False),
        (ECHO, b"Copyright(C) 2009 D-Link Corporation. All rights reserved.\r\nUserName:", "\r\0", False),
    ],
)
async def test_a_login_gets_its_line_end(ntm, lab, mode, greeting, line_end, by_model):
    device = logging_in(greeting, line_end)
    login = {"username": None} if by_model else {}
    terminal = await ntm.open(await lab.tcp(device, mode), **TELNET, **login)
    if by_model:
        await terminal.write(USER)
        await terminal.secret("net/login")
    assert (await terminal.write("show x")).state == "prompt"
    assert typed_to(device).decode() == line_end.join([USER, PASSWORD, "show x", ""])


async def test_a_later_device_does_not_choose_the_line_end(ntm, lab):
    later = scripted(b"gate>", "\r", b"telnet sw1\r\nPlease Enter Login Name: ", "\r", b"ops\r\nsw1>")
    terminal = await ntm.open(await lab.tcp(later, ECHO + SGA), **TELNET)
    await terminal.write("telnet sw1")
    await terminal.write("ops")
    assert typed_to(later) == b"telnet sw1\r\0ops\r\0"
    behind_a_console_server = logging_in(b"Please Enter Login Name: ", "\r")
    await ntm.open(await lab.tcp(behind_a_console_server, ECHO + SGA + BINARY), **TELNET | {"protocol": "console"})
    assert typed_to(behind_a_console_server).decode() == f"{USER}\r{PASSWORD}\r"


@pytest.mark.parametrize("route", ["direct", "socks", "jump"])
async def test_a_synch_leaves_nothing_in_the_output(ntm, lab, route):
    shell = lab.folder / "shell"
    shell.write_text("#!/bin/sh\nPS1='sw1# ' exec /bin/sh\n")
    shell.chmod(0o755)
    port = await lab.daemon("socat", "TCP-LISTEN:PORT,bind=127.0.0.1", f"EXEC:/usr/sbin/telnetd -h -E {shell},nofork")
    way = {}
    if route == "socks":
        way = {"socks": f"127.0.0.1:{await lab.socks()}"}
    elif route == "jump":
        way = {"jump": f"{USER}@127.0.0.1:{await lab.sshd()}", "jump_password_entry": "net/login"}
    terminal = await ntm.open(port, **TELNET, **way)
    await terminal.write("sh -c 'echo go; exec sleep 60'", wait_for="^go")
    interrupted = await terminal.write(key="ctrl-c")
    assert interrupted.state == "prompt" and "\\x" not in interrupted.text
    assert (await terminal.write("echo back")).output == ["back"]


def test_what_a_proxy_leaves_of_a_synch():
    assert TelnetPeer(True, 200, 100).receive(b"\xff^C") == (b"^C", b"")
    synch = LostSynch(is_utf_8=False)
    for typed, received, shown in [
        (b"\x03", b"\xf2^C", b"^C"),
        (b"\x03", b"^C\xf2", b"^C\xf2"),
        (b"a", b"\xf2", b"\xf2"),
    ]:
        synch.note_input(typed)
        assert synch.without_mark(received) == shown


async def test_netkits_telnet_passes_every_byte_and_reads_no_telnetrc(home, lab, netkit_telnet):
    (home.path / "bin").mkdir()
    (home.path / "bin" / "telnet").symlink_to(netkit_telnet)
    (home.path / ".telnetrc").write_text(f"DEFAULT set escape ^]\nDEFAULT ! touch {home.path}/ran\n")
    device = scripted(b"sw1#")
    async with serving(home, PATH=f"{home.path}/bin:{home.environment['PATH']}") as ntm:
        terminal = await ntm.open(await lab.tcp(device), protocol="console", allow_telnet=True, encoding="latin-1")
        (client,) = subprocess.check_output(["pgrep", "-P", str(home.server_pid())], text=True).split()
        assert Path(f"/proc/{client}/exe").samefile(netkit_telnet)
        keys = ["\x1d", "\x9d", "\x80", "\xff", "\x1c", "\x05", "\x0f", "~", "!"]
        for key in keys:
            await terminal.write(key, enter=False, timeout=0, force=True)
        await eventually(lambda: len(device.received) >= len(keys))
    assert device.received == "".join(keys).encode("latin-1") and not (home.path / "ran").exists()


def test_a_telnet_that_would_run_the_systems_telnetrc_is_refused(tmp_path, monkeypatch, netkit_telnet):
    monkeypatch.setattr(telnet_client, "SYSTEM_RC", tmp_path / "telnetrc")
    telnet_client.SYSTEM_RC.write_text("DEFAULT set escape ^]\n")
    assert "-c" in telnet_client.command()
    (tmp_path / "telnet").symlink_to(netkit_telnet)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NtmError, match=r"always runs .*telnetrc"):
        telnet_client.command()
    telnet_client.SYSTEM_RC.write_text("# nothing\n")
    assert "-E" in telnet_client.command()
