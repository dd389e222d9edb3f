import asyncio
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.demo.switch import PASSWORD, USER, Switch, mac_row
from telnet_peer import TelnetPeer
from tests.support.client import eventually
from tests.support.home import ENTRIES
from tests.support.lab import free_port, scripted

WILL_ECHO = b"\xff\xfb\x01\xff\xfb\x03"
CONSOLE = {"protocol": "console", "allow_telnet": True}
SERIAL = {"protocol": "serial", "allow_serial": True}


async def open_by(transport, ntm, lab, device, **arguments):
    ntm.home.set_policy("defaults: {serial_devices: [/dev/pts/*]}")
    if transport == "serial":
        return await ntm.open(None, host=await lab.serial(device), **SERIAL, **arguments)
    if transport == "ssh":
        return await ntm.open(await lab.ssh(device), **arguments)
    if transport == "telnetd":
        return await ntm.open(await lab.telnetd(device), protocol="telnet", allow_telnet=True, **arguments)
    port = await (lab.tcp(device) if transport == "raw" else lab.ser2net(await lab.serial(device), transport))
    return await ntm.open(port, **CONSOLE, **arguments)


@pytest.mark.parametrize("transport", ["telnetd", "raw", "tcp", "telnet,tcp", "telnet(rfc2217),tcp", "serial"])
async def test_each_transport(ntm, lab, switch, transport):
    terminal = await open_by(transport, ntm, lab, switch)
    assert not switch.received and "Trying" not in terminal.opening.text and "picocom" not in terminal.opening.text
    assert terminal.opening.keys.get("warning") == (None if transport == "serial" else "cleartext")
    assert (await terminal.write("")).lines[-1] == "sw1#"
    assert (await terminal.write("show mac address-table")).output == [mac_row(index) for index in range(620)]
    del switch.received[:]
    assert (await terminal.write("show ?")).state == "prompt"
    assert (await terminal.write("x", enter=False)).lines == ["x"]
    assert (await terminal.write(key="ctrl-c")).state == "prompt"
    assert (await terminal.write("show clock")).lines[:2] == ["show clock", "*09:14:07.123 UTC Sat Jan 2 2027"]
    assert switch.received == b"show ?\x15x\x03show clock\r"


@pytest.mark.parametrize("transport", ["ssh", "raw", "serial"])
async def test_no_input_is_a_local_escape(ntm, lab, transport):
    (ntm.home.path / ".telnetrc").write_text("DEFAULT set escape ^]\n")
    device = scripted()
    terminal = await open_by(transport, ntm, lab, device, timeout=1)
    expected = b""
    for text in (
        "\r",
        "~C",
        "\r",
        "~.",
        "\x1d",
        "”ß",
        "\x01",
        "\x13",
        "\x01",
        "\x18",
        "\x1c",
        "\x04",
        "\x11",
        "a" * 5000,
    ):
        await (terminal.write(key="enter", timeout=0) if text == "\r" else terminal.write(text, enter=False, timeout=0))
        expected += text.encode()
    await eventually(lambda: len(device.received) >= len(expected))
    assert device.received == expected


async def test_in_band_login_is_answered_once(ntm, lab):
    switch = Switch(asks_login=True)
    port = await lab.telnetd(switch)
    reply = await ntm.try_open(port, protocol="telnet", allow_telnet=True, password_entry="net/wrong")
    assert reply.error == "auth_failed" and "Login invalid" in reply.text
    assert switch.received.decode() == f"{USER}\r{ENTRIES['net/wrong']}\r"


async def test_a_later_login_prompt_is_left_to_the_model(ntm, lab):
    device = scripted(b"Password: ", f"{PASSWORD}\r", b"\r\nsw1>", "exit\r", b"exit\r\n\r\nUsername: ")
    terminal = await ntm.open(await lab.tcp(device), **CONSOLE)
    assert (await terminal.write("exit")).state == "question"
    assert device.received.decode() == f"{PASSWORD}\rexit\r"


async def test_a_silent_console_opens_quiet(ntm, lab):
    device = scripted("\r", b"\r\nsw1>")
    terminal = await ntm.open(await lab.tcp(device), **CONSOLE)
    assert terminal.opening.state == "quiet" and not device.received
    assert (await terminal.write("")).lines[-1] == "sw1>"
    assert device.received == b"\r"


async def test_break(ntm, lab, switch):
    device = scripted(b"sw1#")
    telnet = await ntm.open(await lab.tcp(device, WILL_ECHO), **CONSOLE)
    await telnet.write(key="break", timeout=0)
    await eventually(lambda: device.received.endswith(b"\xff\xf3"))
    for transport, reason in (("raw", "raw TCP port"), ("ssh", "escape key")):
        reply = await (await open_by(transport, ntm, lab, switch)).write(key="break")
        assert reply.error == "invalid_argument" and reason in reply.text
    serial = await open_by("serial", ntm, lab, switch, timeout=1)
    assert not (await serial.write(key="break", timeout=0)).is_error  # a pty accepts it and has no wire to show it
    assert (await serial.write("")).state == "prompt"


async def test_the_byte_255_is_a_letter_on_a_raw_port(ntm, lab):
    device = scripted(b"sw1#", "\r", "я\r\nяблоко\r\nsw1#".encode("cp1251"))
    terminal = await ntm.open(await lab.tcp(device), **CONSOLE, encoding="cp1251")
    assert (await terminal.write("я")).output == ["яблоко"]
    assert device.received == b"\xff\r"
    assert (await terminal.write("中")).error == "invalid_argument"


async def test_opt_ins_and_hard_denies(ntm):
    for protocol, flag in (("telnet", "allow_telnet"), ("console", "allow_telnet"), ("serial", "allow_serial")):
        ntm.home.set_policy("")
        assert f"{flag}=true" in (await ntm.try_open(1, protocol=protocol)).text
        ntm.home.set_policy(f"defaults:\n  {flag}: false")
        assert f"defaults.{flag}" in (await ntm.try_open(1, protocol=protocol, **{flag: True})).text
    ntm.home.set_policy("")
    assert (await ntm.try_open(1, host="127.0.0.1,127.0.0.2", protocol="telnet")).status == "[error=policy_denied]"
    assert ntm.audit()[-1]["outcome"] == "policy_denied"
    assert "needs a port" in (await ntm.try_open(None, **CONSOLE)).text
    assert "refused" in (await ntm.try_open(free_port(), **CONSOLE)).text


async def test_serial_ports(ntm, lab, switch):
    device = await lab.serial(switch)
    assert (await ntm.try_open(None, host=device, **SERIAL)).error == "policy_denied"
    real = os.path.realpath(device)
    ntm.home.set_policy(f"defaults: {{serial_devices: [{real}, /dev/ttyUSB99]}}")
    assert f"serial port {real}" in (await ntm.call("session_status")).text
    assert "plugged in" in (await ntm.try_open(None, host="/dev/ttyUSB99", **SERIAL)).text
    settings = {"baudrate": 115200, "serial_format": "8N2", "flow_control": "rtscts", "send_delay_ms": 5}
    terminal = await ntm.open(None, host=device, **SERIAL, **settings)
    line = subprocess.check_output(["stty", "-a", "-F", device], text=True).split()
    assert {"115200", "cstopb", "crtscts"} <= set(line)
    await terminal.write("")
    assert (await terminal.write("show clock")).output == ["*09:14:07.123 UTC Sat Jan 2 2027"]
    assert "busy" in (await ntm.try_open(None, host=device, **SERIAL)).text
    lab.processes[-1].kill()
    reply = await terminal.read(wait_for="never", timeout=20)
    assert reply.state == "closed" and "FATAL" in reply.text


async def test_a_port_that_does_not_take_its_settings(ntm, lab, switch):
    opening = (await open_by("serial", ntm, lab, switch, serial_format="7E1", timeout=1)).opening  # a pty is 8N
    assert opening.keys["warning"] == "serial_settings_mismatch" and "runs with 9600, 8N1 and none" in opening.text


async def test_send_delay_spaces_the_characters(ntm, lab):
    reads = []

    async def device(read, write):
        write(b"sw1#")
        while data := await read():
            reads.append(data)
            write(data.replace(b"\r", b"\r\nsw1#"))

    terminal = await ntm.open(await lab.tcp(device), **CONSOLE, send_delay_ms=100)
    assert (await terminal.write("abcdefgh")).state == "prompt"
    assert b"".join(reads) == b"abcdefgh\r" and len(reads) > 4


_PARTS = [
    b"a",
    b"\r\n",
    b"\xff\xff",
    b"\xff\xfd\x18",
    b"\xff\xfb\x01",
    b"\xff\xfa\x18\x01\xff\xf0",
    b"\xff\xfd\x22",
    b"\xff\xf1",
]


@given(st.lists(st.sampled_from(_PARTS), max_size=12))
def test_telnet_negotiation_is_the_same_at_any_split(parts):
    data = b"".join(parts)
    text, answers = TelnetPeer(True, 200, 100).receive(data)
    assert text == b"".join({b"a": b"a", b"\r\n": b"\r\n", b"\xff\xff": b"\xff"}.get(part, b"") for part in parts)
    peer = TelnetPeer(True, 200, 100)
    pieces = [peer.receive(bytes([byte])) for byte in data]
    assert (b"".join(piece for piece, _ in pieces), b"".join(answer for _, answer in pieces)) == (text, answers)


@pytest.mark.parametrize(
    "after_login",
    [
        "Info: The last login failed at 10:00.\r\nChange now? [Y/N]:",
        "Access denied to all others.\r\nPress any key to continue",
        "Connected to port 3.\r\nsw9 login: ",
    ],
)
async def test_what_follows_a_good_login_is_no_refusal(ntm, lab, after_login):
    device = scripted(b"Username: ", "\r", b"\r\nPassword: ", "\r", f"\r\n{after_login}".encode())
    assert (await ntm.open(await lab.tcp(device), **CONSOLE)).opening.state == "question"
    assert device.received.decode() == f"{USER}\r{PASSWORD}\r"


async def test_a_slow_line(ntm, lab, switch):
    async def trickling(read, write):
        queue = asyncio.Queue()

        async def pump():
            while True:
                write(bytes([await queue.get()]))
                await asyncio.sleep(0.002)

        pumping = asyncio.create_task(pump())
        try:
            await switch.serve(read, lambda data: [queue.put_nowait(byte) for byte in data])
        finally:
            pumping.cancel()

    terminal = await ntm.open(await lab.tcp(trickling), **CONSOLE)
    assert terminal.opening.lines[-1] == "sw1#"
    assert (await terminal.write("show mac address-table 30")).output == [mac_row(index) for index in range(30)]
    assert (await terminal.write("reload ?")).lines == ["reload ?", "  <cr>", "", "sw1#"]
    reply = await terminal.write("conf t\ninterface Gi0/9\nbanner motd ^\nhello\n^\nvlna 7\nend")
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("6", "1")
