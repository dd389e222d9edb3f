"""A fleet's opening must not lock an account, or get the operator's address blocked."""

import asyncio

import pytest

from ntm.demo.switch import PASSWORD, USER
from tests.support.lab import free_port, scripted
from tests.support.logins import challenging_server, counting_server
from tests.support.virtual_link import DirectLink
from tests.support.virtual_ntm import in_virtual_time


def hosts(count):
    return ",".join(f"127.0.1.{number + 1}" for number in range(count))


async def test_an_unknown_bastion_is_dialled_once(ntm, lab, openssh_10):
    bastion = await lab.sshd("LogLevel=VERBOSE", program=openssh_10 / "sshd")
    route = {"jump": f"{USER}@127.0.0.1:{bastion}", "jump_password_entry": "net/login"}
    reply = await ntm.try_open(free_port(), host=hosts(30), host_key_policy="strict", **route)
    assert "failed=30" in reply.status and f"No key is on record for the jump host 127.0.0.1:{bastion}" in reply.text
    assert (lab.folder / "daemons.log").read_text().count("Connection from") == 1
    assert (await ntm.try_open(bastion)).state == "prompt"


async def test_a_second_hop_is_proven_too(ntm, lab, switch):
    attempts = []
    ports = [await lab.sshd(), await lab.ssh(switch, server_factory=counting_server(attempts))]
    jump = ",".join(f"{USER}@127.0.0.1:{port}" for port in ports)
    reply = await ntm.try_open(free_port(), host=hosts(6), jump=jump, jump_password_entry="net/login,net/wrong")
    assert "failed=6" in reply.status and f"refused by the jump host 127.0.0.1:{ports[1]}" in reply.text
    assert len(attempts) == 1


async def test_the_first_targets_failure_is_its_own(ntm, lab, switch):
    route = {"jump": f"{USER}@127.0.0.1:{await lab.sshd()}", "jump_password_entry": "net/login"}
    ports = [free_port(), await lab.ssh(switch), await lab.ssh(switch)]
    reply = await ntm.try_open(None, host=",".join(f"127.0.0.1:{port}" for port in ports), **route)
    assert "ok=2 failed=1" in reply.status


async def test_a_bastion_that_wants_a_code_asks_every_member(ntm, lab, switch):
    bastion = await lab.ssh(switch, server_factory=challenging_server({"Enter PASSCODE: ": "492817"}, []))
    reply = await asyncio.wait_for(ntm.try_open(free_port(), host=hosts(3), jump=f"127.0.0.1:{bastion}"), 20)
    assert "failed=0 waiting=3" in reply.status


def asking_in_band(reply):
    return scripted(
        b"Login is forbidden to others.\r\nUsername:", "\r", b"\r\nPassword:", "\r", f"\r\n{reply}".encode()
    )


def tries(devices):
    return sum(PASSWORD.encode() in device.received for device in devices)


async def test_a_refusal_before_a_notice_stops_a_fleet(ntm, lab):
    devices = [asking_in_band("Authentication fail\0\r\n\r\nPlease Press ENTER.\r\n") for _ in range(8)]
    listed = ",".join([f"127.0.0.1:{await lab.tcp(device)}" for device in devices])
    reply = await ntm.try_open(None, host=listed, protocol="telnet", allow_telnet=True)
    assert "ok=0 failed=8" in reply.status and "Authentication fail" in reply.text and tries(devices) == 2


@pytest.mark.parametrize(
    ("text", "tried", "failed"),
    [
        ("Authentication fail\0\r\nPlease Press ENTER.", 2, 8),
        ("% Login invalid\r\n\r\nsw1 con0 is now available\r\n\r\n\r\nPress RETURN to get started.\r\n", 2, 8),
        ("Error: Username or password error.\r\nTry again? [Y/N]:", 2, 8),
        # These may be refusals, so two sessions open to show them, and no more tries are spent.
        ("Authentication failed for this user.\r\nPress any key to continue", 2, 6),
        ("Login attempt failed.\r\nRetry? [y/n]:", 2, 6),
        ("The password that you gave is wrong\r\n", 2, 6),
        ("Info: The last login failed at 10:00.\r\nChange now? [Y/N]:", 8, 0),
        ("Unauthorised use is prohibited.\r\nPress any key to continue", 8, 0),
        ("Access denied to all others.\r\nsw1>", 8, 0),
        ("", 8, 0),  # a console server, with a silent line behind it
    ],
)
@in_virtual_time
async def test_what_proves_a_password_in_band(ntm, text, tried, failed):
    devices = [asking_in_band(text) for _ in range(8)]
    ntm.links |= {f"host{number}": DirectLink(device) for number, device in enumerate(devices)}
    reply = await ntm.try_open(23, host=",".join(ntm.links), username=USER, password=PASSWORD)
    assert (tries(devices), int(reply.keys["failed"])) == (tried, failed), reply


@pytest.mark.parametrize("notice", [b"\r\n", b"\r\nTrying TACACS+ server\r\n"])
@in_virtual_time
async def test_a_slow_refusal_stops_a_fleet(ntm, notice):
    steps = [b"Username:", "\r", b"\r\nPassword:", "\r", notice, 12.0, b"\r\n% Authentication failed\r\n\r\nUsername:"]
    devices = [scripted(*steps) for _ in range(8)]
    ntm.links |= {f"host{number}": DirectLink(device) for number, device in enumerate(devices)}
    reply = await ntm.try_open(23, host=",".join(ntm.links), username=USER, password=PASSWORD, protocol="telnet")
    assert (tries(devices), reply.keys["failed"]) == (2, "8")
