"""A takeover lends the device the operator's window size."""

import os
import signal

import pytest

from tests.support.client import eventually
from tests.support.lab import scripted
from tests.support.seat import DETACH, TAKE

DO_WINDOW_SIZE, WILL_ECHO = b"\xff\xfd\x1f", b"\xff\xfb\x01"
NO_LOGIN = {"username": None, "password_entry": None, "host_key_policy": None}
BASH = "ForceCommand=env 'PS1=ops@box:~$ ' bash --norc"


def report(columns, rows):
    return b"\xff\xfa\x1f" + (columns.to_bytes(2) + rows.to_bytes(2)).replace(b"\xff", b"\xff\xff") + b"\xff\xf0"


def returns(ntm):
    return [record["outcome"] for record in ntm.audit()].count("returned")


@pytest.mark.parametrize("way", ["key", "detached", "killed", "window closed"])
async def test_the_size_is_restored_and_the_model_goes_on(ntm, lab, attach, way):
    """bash draws its prompt again at each resize."""
    terminal = await ntm.open(await lab.sshd(BASH))
    watcher = await attach(terminal, take=True)
    watcher.type("stty size\r")
    await watcher.shows("23 80\nops@box:~$")
    await terminal.read()
    if way == "killed":
        watcher.signal(signal.SIGKILL)
    elif way == "window closed":
        watcher.hang_up()
    else:
        watcher.type(TAKE if way == "key" else DETACH)
    await eventually(lambda: returns(ntm))
    reply = await terminal.write("stty size")
    assert (reply.state, reply.is_guess, reply.output) == ("prompt", False, ["100 200"])


async def test_a_prompt_that_is_drawn_again_late_does_not_end_the_next_command(ntm, lab, attach):
    terminal = await ntm.open(await lab.sshd(BASH))
    await terminal.write("true")
    watcher = await attach(terminal, take=True)
    watcher.type("stty size\r")
    await watcher.shows("23 80\nops@box:~$")
    await terminal.read()
    (client,) = [pid for pid, text in ntm.home.processes().items() if " -tt " in text]
    os.kill(client, signal.SIGSTOP)
    await watcher.give_back()
    assert (await terminal.write("sleep 0.3; stty size\necho next", timeout=0.1)).state == "running"
    os.kill(client, signal.SIGCONT)
    reply = await terminal.read()
    assert (reply.state, reply.is_guess, reply.lines[-2]) == ("prompt", False, "100 200")


@pytest.mark.parametrize("protocol", ["telnet", "console"])
async def test_telnet_reports_each_size_and_nothing_else(ntm, lab, attach, protocol):
    device = scripted(b"sw1#")
    port = await lab.tcp(device, DO_WINDOW_SIZE)
    terminal = await ntm.open(port, protocol=protocol, allow_telnet=True, **NO_LOGIN)
    expected = b"\xff\xfb\x1f" + report(200, 100)
    watcher = await attach(terminal, take=True)
    for size, step in [((80, 23), lambda: None), ((255, 39), lambda: watcher.resize(255, 40))]:
        step()
        expected += report(*size)
        await eventually(lambda expected=expected: device.received == expected)
    await watcher.give_back()
    await eventually(lambda: device.received == expected + report(200, 100))


@pytest.mark.parametrize("port_kind", ["raw", "telnet without sizes", "serial"])
async def test_a_device_that_did_not_ask_for_sizes_gets_only_keys(ntm, lab, attach, port_kind):
    device = scripted(b"sw1#")
    if port_kind == "serial":
        ntm.home.set_policy("defaults: {serial_devices: ['/dev/pts/*']}")
        terminal = await ntm.open(None, host=await lab.serial(device), protocol="serial", allow_serial=True, **NO_LOGIN)
    else:
        port = await lab.tcp(device, b"" if port_kind == "raw" else WILL_ECHO)
        terminal = await ntm.open(port, protocol="console", allow_telnet=True, **NO_LOGIN)
    watcher = await attach(terminal, take=True)
    watcher.type("x")
    await eventually(lambda: device.received.endswith(b"x"))
    await watcher.give_back()
    await terminal.write(key="space", timeout=0)
    await eventually(lambda: device.received.endswith(b" "))
    assert device.received.removeprefix(b"\xff\xfd\x01") == b"x "
