"""How sessions end by themselves. In virtual time."""

import asyncio
import gc
import weakref

from ntm.demo.switch import Switch
from ntm.policy.settings import Policy
from ntm.sessions.session import Session
from tests.support.virtual_link import DirectLink
from tests.support.virtual_ntm import in_virtual_time


@in_virtual_time
async def test_idle_and_lifetime_limits(ntm):
    ntm.policy = Policy(runtime={"session_idle_timeout": 1.5, "session_max_lifetime": 6, "max_open_sessions": 2})
    busy = await ntm.open(Switch(privileged=True, save_s=60))
    await busy.write("write", timeout=0)
    await ntm.open(Switch())
    ntm.links["third"] = DirectLink(Switch())
    assert (await ntm.try_open(23, host="third")).error == "limit_exceeded"
    await asyncio.sleep(7)
    assert [record["outcome"] for record in ntm.audit() if record["event"] == "close"] == [
        "idle_timeout",
        "max_lifetime",
    ]
    assert (await busy.read()).keys["reason"] == "max_lifetime"


@in_virtual_time
async def test_a_session_does_not_idle_out_under_the_operator(ntm):
    watcher = ntm.watch(await ntm.open(Switch()))
    watcher.seat.take_keyboard()
    await asyncio.sleep(3 * 3600)
    assert not watcher.updates[-1].present.closed
    await watcher.seat.give_back()
    await asyncio.sleep(3601)
    assert watcher.updates[-1].present.closed == "idle_timeout"


@in_virtual_time
async def test_a_forgotten_session_is_freed_without_the_collector(ntm):
    gc.collect()
    gc.disable()
    try:
        terminal = await ntm.open(Switch(privileged=True))
        (session,) = [weakref.ref(it) for it in gc.get_objects() if type(it) is Session and it.id == terminal.id]
        await terminal.write("show mac address-table 50\nconf t\nend")
        await terminal.close()
        await asyncio.sleep(3 * 3600)
        assert session() is None
    finally:
        gc.enable()


@in_virtual_time
async def test_a_session_idles_out_but_not_while_a_command_runs(ntm):
    idle, busy = await ntm.open(Switch()), await ntm.open(Switch(privileged=True, save_s=5000))
    await busy.write("write", timeout=0)
    await asyncio.sleep(5100)
    assert (await idle.read()).keys["reason"] == "idle_timeout"
    assert (await busy.read()).lines[-2:] == ["[OK]", "demo-sw1#"]
