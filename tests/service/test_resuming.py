"""Who may see and take a session, and how long a detached one stays. In virtual time."""

import asyncio
import contextlib
import re

import pytest

from ntm.demo.switch import PASSWORD, Switch, mac_row
from ntm.policy.settings import Policy
from ntm.service.hub import Hub
from tests.support.lab import scripted
from tests.support.virtual_link import DirectLink
from tests.support.virtual_ntm import VirtualNtm, in_virtual_time

TOOLS = {
    "terminal_write": {"data": "show clock"},
    "terminal_write_sensitive": {"data": "reload"},
    "terminal_write_secret": {"entry": "net/enable"},
    "terminal_read": {},
    "read_output": {},
    "session_status": {},
    "reopen_session": {},
    "close_session": {},
}


def closings(ntm):
    return [record["outcome"] for record in ntm.audit() if record["event"] == "close"]


async def cut_off(call, after_s):
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(call, after_s)


def showing(text):
    async def show(editor):
        editor.say(f"{text}\n")

    return show


@pytest.mark.parametrize("is_detached", [False, True])
@in_virtual_time
async def test_no_other_client_can_read_or_type(ntm, is_detached):
    switches = [Switch(privileged=True), Switch(privileged=True)]
    group = await ntm.open(*switches)
    other = await ntm.successor() if is_detached else VirtualNtm(beside=ntm)
    for name in (group.id, group.members[0].id):
        for tool, arguments in TOOLS.items():
            assert (await other.call(tool, session_id=name, **arguments)).error == "unknown_session"
    overview = (await other.call("session_status")).text
    assert (group.id in overview, group.members[0].id in overview) == (is_detached, is_detached)
    assert "Authorised" not in overview and not any(switch.commands for switch in switches)
    assert (await other.call("open_session", resume=group.id)).is_error != is_detached


@in_virtual_time
async def test_of_two_clients_only_one_gets_it(ntm):
    terminal = await ntm.open(Switch())
    clients = [await ntm.successor(), VirtualNtm(beside=ntm)]
    replies = await asyncio.gather(*(client.call("open_session", resume=terminal.id) for client in clients))
    assert [reply.error for reply in replies] == [None, "unknown_session"]
    assert (await clients[0].call("open_session", resume=terminal.id)).state == "prompt"


@in_virtual_time
async def test_it_lingers_only_while_idle_and_no_longer_once_resumed(ntm):
    ntm.policy = Policy(runtime={"linger": 100})
    idle, busy, resumed = [await ntm.open(Switch(privileged=True, save_s=250)) for _ in range(3)]
    await asyncio.sleep(500)
    await busy.write("write", timeout=0)
    later = await ntm.successor()
    await asyncio.sleep(99)
    await later.resume(resumed.id)
    assert not closings(ntm)
    await asyncio.sleep(250)
    assert closings(ntm) == ["linger"] and idle.id not in (await later.call("session_status")).text
    await asyncio.sleep(2)
    assert closings(ntm) == ["linger", "linger"]
    assert [summary.id for summary in await ntm.hub.summaries()] == [resumed.id]


@in_virtual_time
async def test_the_last_words_of_a_device_that_hung_up_meanwhile(ntm):
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"show x\r\n", 50.0, b"going down\r\n", b""))
    await terminal.write("show x", timeout=1)
    later = await ntm.successor()
    await asyncio.sleep(100)
    assert f"{terminal.id} closed" in (await later.call("session_status")).text
    reply = (await later.resume(terminal.id)).opening
    assert reply.state == "closed" and "going down" in reply.lines


@in_virtual_time
async def test_what_the_operator_has_closed_cannot_be_resumed(ntm):
    terminal = await ntm.open(Switch())
    later = await ntm.successor()
    await ntm.hub.close(terminal.id)
    assert (await later.call("open_session", resume=terminal.id)).error == "unknown_session"


@in_virtual_time
async def test_a_listing_that_stopped_at_a_pager_is_finished(ntm):
    terminal = await ntm.open(Switch(privileged=True))
    first = await terminal.write("show mac address-table 100", pager=False)
    rest = (await (await ntm.successor()).resume(terminal.id)).opening
    assert [line for line in first.lines + rest.lines if "DYNAMIC" in line] == list(map(mac_row, range(100)))


@in_virtual_time
async def test_each_member_of_a_group_tells_how_far_a_change_got(ntm):
    switches = [Switch(privileged=True, save_s=60) for _ in range(3)]
    group = await ntm.open(*switches)
    await cut_off(group.write("show clock\nwrite\nshow version", timeout=100), 10)
    later = await ntm.successor()
    overview = (await later.call("session_status")).text
    assert f"{group.id} detached group of 3" in overview
    assert re.findall(r"a write was interrupted (.*?) \(", overview) == ["after line 2 of 3", *["before line 1"] * 2]
    resumed = await later.resume(group.id, timeout=100)
    assert resumed.opening.status == f"[session={group.id} ok=0 failed=3]"
    assert re.findall(r" sent=\d from_line=\d", resumed.opening.text) == [" sent=2 from_line=3", " sent=0 from_line=1"]
    assert [switch.commands for switch in switches] == [["show clock", "write"], [], []]
    assert (await resumed.write("show clock")).keys["ok"] == "3"
    assert "interrupted" not in (await (await later.successor()).call("session_status")).text


@in_virtual_time
async def test_a_refusal_of_the_last_line_sent_is_reported(ntm):
    refusal = b"% Invalid input detected at '^' marker.\r\nsw1#"
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"interfcae x\r\n", 20.0, refusal))
    await cut_off(terminal.write("interfcae x\nshutdown"), 5)
    reply = (await (await ntm.successor()).resume(terminal.id)).opening
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("1", "1")


@in_virtual_time
async def test_timeout_covers_the_lookup_of_a_name(ntm, monkeypatch):
    terminal = await ntm.open(Switch())
    later = await ntm.successor()
    later.policy = Policy(hosts={"deny": ["192.0.2.0/24"]})
    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", lambda *_, **__: asyncio.sleep(600))
    with later.stopwatch() as watch:
        reply = await later.call("open_session", resume=terminal.id, timeout=5)
    assert reply.error == "connect_failed" and watch.seconds < 6
    assert [summary.detached for summary in await ntm.hub.summaries()] == [True]


@in_virtual_time
async def test_a_member_that_the_policy_denies_stays_detached(ntm):
    group = await ntm.open(Switch(), Switch())
    later = await ntm.successor()
    later.policy = Policy(hosts={"deny": ["host1"]})
    assert (await later.resume(group.id)).opening.status == f"[session={group.id} ok=1 failed=1]"
    assert [summary.detached for summary in await ntm.hub.summaries()] == [True, False]
    later.policy = Policy()
    assert (await later.resume(group.id)).opening.status == f"[session={group.id} ok=2 failed=0]"


@pytest.mark.parametrize(
    ("earlier", "now", "error"),
    [
        ({}, {"defaults": {"allow_telnet": False}}, "policy_denied"),
        ({}, {"defaults": {"allow_plaintext_password": False}}, "policy_denied"),
        ({"defaults": {"mask_device_secrets": False}}, {}, "policy_denied"),
        ({}, {"runtime": {"max_open_sessions": 1}}, "limit_exceeded"),
    ],
)
@in_virtual_time
async def test_what_the_new_policy_refuses(ntm, earlier, now, error):
    ntm.policy = Policy(**earlier)
    terminal = await ntm.open(Switch())
    later = await ntm.successor()
    await later.open(Switch())
    later.policy = Policy(**now)
    assert (await later.call("open_session", resume=terminal.id)).error == error


@pytest.mark.parametrize("by", ["opening", "resuming", "policy"])
@in_virtual_time
async def test_it_is_read_only_if_anybody_says_so(ntm, by):
    terminal = await ntm.open(Switch(privileged=True), read_only=by == "opening")
    later = await ntm.successor()
    later.policy = Policy(defaults={"allow_changes": by != "policy"})
    resumed = await later.resume(terminal.id, read_only=by == "resuming")
    assert (await resumed.write("configure terminal")).error == "read_only"


@in_virtual_time
async def test_arguments_that_would_mean_another_login_are_refused(ntm):
    terminal = await ntm.open(Switch())
    later = await ntm.successor()
    for arguments in ({"host": "host0"}, {"username": "root"}, {"jump": "gate"}, {"resume": ","}, {"resume": None}):
        assert (await later.call("open_session", **{"resume": terminal.id} | arguments)).error == "invalid_argument"
    await later.resume(terminal.id, protocol="console", port=23, baudrate=9600, host="")


@in_virtual_time
async def test_secrets_stay_hidden_and_their_numbers_mean_what_they_meant(ntm):
    first, second = Switch(privileged=True), Switch(privileged=True)
    first.extra = {"show a": showing("snmp-server community Aa1-first RO"), "show b": showing(f"Aa1-first {PASSWORD}")}
    second.extra = {"show a": showing("snmp-server community Bb2-second RO")}
    terminal = await ntm.open(first)
    assert "<secret:1>" in (await terminal.write("show a")).text
    later = await ntm.successor()
    own = await later.open(second)
    assert "<secret:2>" in (await own.write("show a")).text
    resumed = await later.resume(terminal.id)
    assert (await resumed.write("show b")).output == ["<secret:1> <redacted>"]
    assert (await own.write("no snmp-server community <secret:1>")).error == "policy_denied"
    await resumed.write("no snmp-server community <secret:1>")
    assert first.commands[-1] == "no snmp-server community Aa1-first"


@pytest.mark.parametrize("lines", ["configure terminal\nvlan 2", "configure terminal\nvlan 2\nvlan 3"])
@in_virtual_time
async def test_a_member_that_had_refused_before_the_client_went_is_not_ok(ntm, lines):
    good, refusing, slow = (Switch(privileged=True) for _ in range(3))
    refusing.extra["vlan 2"], slow.extra["vlan 2"] = showing("% Invalid input"), lambda _: asyncio.sleep(20)
    group = await ntm.open(good, refusing, slow)
    await cut_off(group.write(lines), 10)
    later = await ntm.successor()
    assert re.search(r"host1-.* a write stopped after line 2 .*rejected=2", (await later.call("session_status")).text)
    assert re.search(r"\[session=host1-\S+ state=prompt .*rejected=2", (await later.resume(group.id)).opening.text)
    assert "rejected" not in (await later.resume(group.id)).opening.text


@in_virtual_time
async def test_a_save_that_was_cut_short_is_reported(ntm):
    terminal = await ntm.open(Switch(privileged=True, save_s=20))
    await cut_off(terminal.write("write", save_as="before"), 10)
    later = await ntm.successor()
    assert "not_saved=before" in (await later.call("session_status")).text
    assert "not_saved" in (await later.resume(terminal.id)).opening.keys["warning"]


@in_virtual_time
async def test_read_only_by_the_first_policy_stays_and_can_be_added_to_ones_own_session(ntm):
    free = await ntm.open(Switch(privileged=True))
    ntm.policy = Policy(defaults={"allow_changes": False})
    limited = await ntm.open(Switch(privileged=True))
    later = await ntm.successor()
    await later.resume(free.id)
    for resumed in (await later.resume(limited.id), await later.resume(free.id, read_only=True)):
        assert (await resumed.write("configure terminal")).error == "read_only"


@in_virtual_time
async def test_a_closed_session_stays_only_for_unread_output_and_the_operator_can_end_it(ntm):
    devices = [scripted(b"sw1#", "\r", b"show x\r\n", 5.0, b"UPGRADE FAILED\r\n", b"") for _ in range(2)]
    unread, read = [await ntm.open(device) for device in devices]
    await unread.write("show x", timeout=0)
    assert (await read.write("show x")).state == "closed"
    later = await ntm.successor()
    assert [(summary.id, summary.state) for summary in await ntm.hub.summaries()] == [(unread.id, "closed")]
    assert "UPGRADE FAILED" in (await later.resume(unread.id)).opening.text


@in_virtual_time
async def test_a_reopening_that_was_cut_short_can_be_taken_up(ntm):
    terminal = await ntm.open(Switch(privileged=True))
    await terminal.write("exit")
    del ntm.links["host0"]
    await cut_off(terminal.call("reopen_session", timeout=100), 10.5)
    resumed = await (await ntm.successor()).resume(terminal.id)
    ntm.links["host0"] = DirectLink(Switch())
    assert (await resumed.call("reopen_session")).state == "prompt"


@in_virtual_time
async def test_lingering_does_not_cut_a_silent_command_short(ntm):
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"copy x\r\nWriting image now, ", 2000.0, b"done\r\nsw1#"))
    assert (await terminal.write("copy x")).state == "quiet"
    await ntm.service.leave()
    await asyncio.sleep(2800)
    assert not closings(ntm)
    await asyncio.sleep(200)
    assert closings(ntm) == ["linger"]


@in_virtual_time
async def test_a_watcher_that_lags_across_a_reopening_gets_each_line_once(ntm):
    terminal, told = await ntm.open(Switch(privileged=True)), []

    async def tell(news):
        await asyncio.sleep(60)
        told.append(news.lines or f"[{news.note.split()[0]}]")

    following = asyncio.create_task(ntm.hub.feed(None).run(tell))
    await terminal.write("exit")
    ntm.links["host0"] = DirectLink(Switch())
    await terminal.call("reopen_session")
    await terminal.write("show clock")
    await asyncio.sleep(600)
    following.cancel()
    assert re.findall(r"exit|show clock|\[\w+", "".join(told)) == [
        "[console",
        "exit",
        "[closed",
        "[console",
        "show clock",
    ]


@in_virtual_time
async def test_a_program_that_is_just_starting_when_its_client_goes_is_ended(ntm):
    link = DirectLink(Switch())

    async def slow_dial(*_):
        await asyncio.sleep(5)
        return link

    ntm.hub = Hub(slow_dial)
    client = VirtualNtm(beside=ntm)
    await cut_off(client.try_open(23, host="sw1"), 1)
    await client.service.leave()
    await asyncio.sleep(10)
    assert closings(ntm) == ["cancelled"] and not link.is_open and ntm.hub.is_empty


@pytest.mark.parametrize("closer", [None, "model", "operator"])
@in_virtual_time
async def test_a_reloaded_session_stays_to_be_reopened_unless_somebody_has_closed_it(ntm, closer):
    terminal = await ntm.open(Switch(privileged=True))
    await terminal.call("terminal_write_sensitive", data="reload")
    assert (await terminal.write("")).state == "closed"
    if closer:
        await (terminal.close() if closer == "model" else ntm.hub.close(terminal.id))
    assert (await (await ntm.successor()).call("open_session", resume=terminal.id)).is_error == bool(closer)
