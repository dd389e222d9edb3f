"""Clients and sessions come and go in every way, and leave nothing in the daemon."""

import asyncio
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest

from ntm.demo.switch import Switch
from tests.support.client import eventually
from tests.support.raw_client import raw_serving

CLIENTS = int(os.environ.get("NTM_SOAK_CLIENTS", 18))
SESSIONS_EACH = 10
BLOCKS_FOR_A_SESSION = 20  # the most that may stay of one


class Weight(NamedTuple):
    blocks: int
    descriptors: int
    resident_kb: int


async def weight_of(home):
    pid, answer = home.server_pid(), home.path / "weight"
    os.kill(pid, signal.SIGUSR1)
    await eventually(answer.exists)
    blocks = int(answer.read_text())
    answer.unlink()
    resident_kb = int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0])
    return Weight(blocks, len(os.listdir(f"/proc/{pid}/fd")), resident_kb)


async def come_and_go(home, hosts, number):
    """Of three clients one closes its sessions, one is killed in mid-call, and one leaves them to the next."""
    async with raw_serving(home) as ntm:
        group = await ntm.open(None, host=hosts)
        assert (await group.write("show running-config")).keys["ok"] == str(SESSIONS_EACH)
        if number % 3 == 0:
            await group.close()
        elif number % 3 == 1:
            writing = asyncio.create_task(group.write("show mac address-table 5000\n" * 20))
            await asyncio.sleep(0.05)
            await ntm.client.end(signal.SIGKILL)
            await asyncio.gather(writing, return_exceptions=True)
    if number % 3 == 2:
        async with raw_serving(home) as ntm:
            await ntm.call("open_session", resume=group.id)  # unless it has lingered too long already


@pytest.mark.timeout(180 + 5 * CLIENTS)
async def test_memory_and_descriptors_stay_flat(home, lab):
    home.set_policy("runtime: {linger: 1}")
    home.environment["PYTHONPATH"] = str(Path(__file__).parent / "scales")
    hosts = ",".join([f"127.0.0.1:{await lab.ssh(Switch(privileged=True))}" for _ in range(SESSIONS_EACH)])

    async def weight_after(clients):
        for number in range(clients):
            await come_and_go(home, hosts, number)
        await eventually(lambda: [path.name for path in home.runtime.glob("ntm/*/*")] == ["control.sock"])
        await staying.call("session_status")
        return await weight_of(home)

    async with raw_serving(home) as staying:
        warm_up = CLIENTS // 3
        before, after = await weight_after(warm_up), await weight_after(CLIENTS - warm_up)
        print(f"{before} -> {after}")
        assert after.descriptors == before.descriptors and not home.programs()
        assert after.blocks - before.blocks < BLOCKS_FOR_A_SESSION * SESSIONS_EACH * (CLIENTS - warm_up)
        assert after.resident_kb < before.resident_kb * 1.2
        # The scales do show sessions that stay, even closed ones.
        await (await staying.open(None, host=hosts)).close()
        assert (await weight_of(home)).blocks - after.blocks > 5 * BLOCKS_FOR_A_SESSION * SESSIONS_EACH
    assert not (home.state / "server.log").read_text()
