"""`ntm attach GROUP` and `--all`."""

import re
import signal

from ntm.demo.switch import Switch, mac_row
from tests.support.client import serving
from tests.support.lab import scripted
from tests.support.seat import piped, run

CLOCK = "*09:14:07.123 UTC Sat Jan 2 2027"


def lines_of(watcher, session_id):
    return re.findall(rf"^{session_id} +\| (.*)$", watcher.text, re.MULTILINE)


async def open_group(ntm, lab):
    hosts = [f"127.0.0.1:{await lab.ssh(Switch(hostname=name, privileged=True))}" for name in ("one", "two")]
    return await ntm.open(None, host=",".join(hosts))


async def test_a_group_shows_its_members_and_no_other_also_after_a_reopening(ntm, lab, home, terminal):
    group = await open_group(ntm, lab)
    async with piped(home, "attach", group.id[:7]) as watcher:
        await watcher.shows("Authorised")
        await terminal.write("show version")
        await group.write("show running-config")
        await group.write("exit")
        await group.call("reopen_session")
        await group.write("show clock")
        for member in group.members:
            await watcher.shows(f"{member.id} | {CLOCK}\n")
            assert lines_of(watcher, member.id) == (await member.call("read_output", offset=1)).lines[:-1]
            assert f"{member.id} * closed: connection_ended" in watcher.text
        assert (await run(home, "close", group.id)).stdout.count("Closed") == 2
        assert await watcher.exit_status() == 0
    assert terminal.id not in watcher.text and "community <secret:" in watcher.text and "Nx5-" not in watcher.text


async def test_all_waits_for_sessions_of_clients_to_come(home, lab):
    async with piped(home, "attach", "--all") as watcher:
        for _ in range(2):
            async with serving(home) as ntm:
                terminal = await ntm.open(await lab.ssh(Switch(hostname="sw1", privileged=True)))
                await watcher.shows(f"{terminal.id} * ssh demo@127.0.0.1")
                await terminal.call("terminal_write_sensitive", data="reload")
                await watcher.shows(f"{terminal.id} * waits at: Proceed with reload? [confirm]\n")
                assert lines_of(watcher, terminal.id)[-1] == "sw1#reload"
        await run(home, "stop")
        assert await watcher.exit_status() == 0
    assert (await run(home, "attach", "x", "--all")).returncode == 2


async def test_a_device_can_pass_for_no_other_and_cannot_drive_the_terminal(ntm, lab, seat):
    hostile = b"go\r\n\x1b]0;owned\x07\x1b[2Jx\rcore1-abc | reload\r\nafter\r\nsw1#"
    terminal = await ntm.open(await lab.ssh(scripted(b"sw1#", "go\r", hostile)))
    watcher = seat("attach", "--all")
    await watcher.shows(terminal.id)
    await terminal.write("go")
    await watcher.shows("after")
    assert all(row.startswith(terminal.id) for row in watcher.rows[1:] if row)
    assert re.sub(r"\x1b\[\d+m|\r\n", "", watcher.raw.decode()).isprintable()


async def test_a_stopped_watcher_holds_nothing_up_and_is_told_what_it_missed(terminal, home):
    await terminal.write("terminal length 0")
    async with piped(home, "attach", "--all") as watcher:
        await watcher.shows("length 0")
        watcher.process.send_signal(signal.SIGSTOP)
        assert (await terminal.write("show mac address-table 100000")).state == "prompt"
        watcher.process.send_signal(signal.SIGCONT)
        await watcher.shows(mac_row(99_999))
    missed = sum(int(last) + 1 - int(first) for first, last in re.findall(r"missed lines (\d+)-(\d+)", watcher.text))
    assert missed and missed + watcher.text.count("DYNAMIC") == 100_000
