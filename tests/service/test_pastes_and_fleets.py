import asyncio

from ntm.demo.switch import Switch
from tests.support.client import Terminal
from tests.support.home import ENTRIES
from tests.support.lab import free_port, scripted
from tests.support.logins import counting_server


async def test_a_paste_stops_at_the_rejected_line(terminal, switch):
    lines = ["configure terminal", *(f"vlan {number}" for number in range(2, 21))]
    lines[6] = "vlna 7"
    reply = await terminal.write("\n".join(lines))
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("7", "13")
    await terminal.write("end")
    assert switch.commands == [*lines[:7], "end"]
    reply = await terminal.write("nope\nshow clock\nnever", stop_on_error=False)
    assert reply.keys["rejected"] == "1,3" and "unsent" not in reply.keys


async def test_a_paste_as_people_save_it(terminal, switch):
    text = "\ufeffconf t\r\n! why?\r\n\r\ninterface Gi0/9\r\n\tdescription x\r\n"
    text += "banner motd ^\r\nWho are you?\r\n\r\nreload\r\n^\r\nend\r\n"
    reply = await terminal.write(text)
    assert reply.status.endswith(f"state=prompt lines={reply.keys['lines']}]")
    assert switch.config[-7:] == [
        "interface Gi0/9",
        " description x",
        "banner motd ^",
        "Who are you?",
        "",
        "reload",
        "^",
    ]
    assert switch.received.endswith(b"^\rend\r")


async def test_a_paste_stops_at_a_question_or_a_slow_line(terminal, switch):
    switch.save_s = 1
    reply = await terminal.write("write\nshow clock", timeout=0.2)
    assert (reply.state, reply.keys["unsent"]) == ("running", "1")
    await terminal.read()
    reply = await terminal.call("terminal_write_sensitive", data="reload\n\nshow clock")
    assert (reply.state, reply.keys["unsent"]) == ("question", "2")
    assert switch.received == b"write\rreload\r"


async def test_2000_lines(terminal, switch):
    lines = ["configure terminal", *(f"vlan {number}" for number in range(1998)), "end"]
    reply = await terminal.write("\n".join(lines))
    assert reply.state == "prompt" and "omitted" in reply.keys and switch.commands == lines
    assert (await terminal.write("x" * 70_000)).error == "limit_exceeded"


async def fleet_of(lab, count, **options):
    switches = [Switch(hostname=f"sw{number}", privileged=True) for number in range(count)]
    port = free_port()
    for number, switch in enumerate(switches):
        await lab.ssh(switch, f"127.0.1.{number + 1}", port, **options)
    return switches, port


def hosts(count):
    return ",".join(f"127.0.1.{number + 1}" for number in range(count))


async def test_fifty_devices_in_three_calls(ntm, lab):
    switches, port = await fleet_of(lab, 49)
    opening = await ntm.try_open(port, host=hosts(50))
    assert not opening.is_error and opening.status.endswith("ok=49 failed=1]")
    assert "[host=127.0.1.50 error=connect_failed]" in opening.lines and len(opening.text) < 2500
    group = Terminal(ntm, opening)
    reply = await group.write("show version")
    assert len(reply.text) < 2500 and reply.text.count("version 1.0") == 1 and "failed=0" in reply.status
    assert "ok=49" in (await group.close()).status
    assert all(switch.commands == ["show version"] for switch in switches)
    assert len((ntm.home.state / "known_hosts").read_text().splitlines()) == 49


async def test_one_typo_cannot_lock_an_account(ntm, lab):
    attempts = []
    _, port = await fleet_of(lab, 8, server_factory=counting_server(attempts))
    reply = await ntm.try_open(port, host=hosts(8), password_entry="net/wrong")
    assert reply.is_error and "failed=8" in reply.status and len(attempts) == 2 and "Not tried" in reply.text


async def test_a_fleet_through_one_bastion(ntm, lab):
    _, port = await fleet_of(lab, 20)
    jump = f"demo@127.0.0.1:{await lab.sshd()}"
    assert "ok=20" in (await ntm.try_open(port, host=hosts(20), jump=jump, jump_password_entry="net/login")).status


async def test_a_change_goes_to_one_member_first(ntm, lab):
    switches, port = await fleet_of(lab, 3)
    group = await ntm.open(port, host=hosts(3))
    reply = await group.write("configure terminal\nvlna 7\nend")
    assert "rejected=2" in reply.text and "error=not_sent" in reply.text
    assert [len(switch.commands) for switch in switches] == [2, 0, 0]
    await ntm.call("terminal_write", session_id=reply.lines[0].split()[0].partition("=")[2], data="end")
    reply = await group.write("configure terminal\nvlan 7\nend")
    assert reply.text.count("[session=") == 2 and all("vlan 7" in switch.config for switch in switches)


async def test_busy_members_are_skipped_and_the_budget_is_shared(ntm, lab):
    switches, port = await fleet_of(lab, 3)
    group = await ntm.open(port, host=hosts(3))
    first, second, third = group.opening.lines[0].split()[0].partition("=")[2].split(",")
    for number, switch in enumerate(switches):
        switch.extra["show x"] = lambda editor, number=number: editor.page(
            [f"{number} {'x' * 60}"] * 5000 ** min(number, 1), 0
        )
    reply = await group.write("show x")
    assert reply.text.count("omitted=") == 2 and "0 xxx" in reply.text
    assert abs(reply.text.count("\n1 x") - reply.text.count("\n2 x")) < 3 and len(reply.text) > 35_000
    await ntm.call("terminal_write_sensitive", session_id=second, data="reload")
    reply = await ntm.call("terminal_write", session_id=f"{first},{second},{third},gone", data="show clock")
    assert "ok=2 failed=2" in reply.status and f"[session={second} error=session_busy state=question" in reply.text
    assert switches[1].received.endswith(b"reload\r")


async def test_a_group_enables_with_one_secret(ntm, lab):
    switches, port = await fleet_of(lab, 3)
    for switch in switches:
        switch.privileged = False
    group = await ntm.open(port, host=hosts(3))
    await group.write("enable")
    assert "ok=3" in (await group.secret("net/enable")).status
    replies = await asyncio.gather(group.write("write"), group.write("show clock"))
    assert all("ok=3" in reply.status and "rejected" not in reply.text for reply in replies)


async def test_a_question_mark_stops_a_paste(terminal, switch):
    await terminal.write("configure terminal\ninterface Gi0/9")
    for line in (" description who owns this?", " description a?b"):
        reply = await terminal.write(f"{line}\n shutdown")
        assert (reply.state, reply.keys["warning"], reply.keys["unsent"]) == ("prompt", "help_in_line", "1")
    assert " shutdown" not in switch.commands


async def test_a_late_rejection_is_reported_and_holds_a_group_back(ntm, lab):
    async def commit(editor):
        editor.say("commit started\n")
        editor.flush()
        await asyncio.sleep(0.5)
        editor.say("error: commit failed\n")

    switches, port = await fleet_of(lab, 2)
    switches[0].extra["commit"] = commit
    assert "error=not_sent" in (await (await ntm.open(port, host=hosts(2))).write("commit", wait_for="commit")).text
    alone = await ntm.open(port, host=hosts(1))
    assert (await alone.write("commit", timeout=0)).state == "running"
    assert (await alone.read()).keys["rejected"] == "1"
    assert (await alone.read(wait_for="sw0#", timeout=0.1)).status.endswith("state=prompt]")


async def test_silent_hosts_behind_a_bastion_time_out_together(ntm, lab, switch):
    ports = [await lab.tcp(scripted()) for _ in range(5)] + [await lab.ssh(switch)]
    jump = {
        "jump": f"demo@127.0.0.1:{await lab.sshd(password=ENTRIES['bastion/login'])}",
        "jump_password_entry": "bastion/login",
    }
    reply = await asyncio.wait_for(
        ntm.try_open(None, host=",".join(f"127.0.0.1:{port}" for port in ports), timeout=5, **jump), 60
    )
    assert "ok=1 failed=5" in reply.status


async def test_a_change_in_two_steps_also_goes_to_one_member_first(ntm, lab):
    switches, port = await fleet_of(lab, 3)
    group = await ntm.open(port, host=hosts(3))
    await group.write("configure terminal")
    await group.write("bogus password ", enter=False)
    assert "ok=0 failed=3" in (await group.secret("net/new", inline=True)).status
    await group.write(key="ctrl-u")
    await group.write("bogus", enter=False)
    assert "ok=0 failed=3" in (await group.write(key="enter")).status
    assert [len(switch.commands) for switch in switches] == [3, 1, 1]


async def test_a_groups_question_is_answered_on_all(ntm, lab):
    _, port = await fleet_of(lab, 3)
    group = await ntm.open(port, host=hosts(3))
    await group.call("terminal_write_sensitive", data="reload")
    reply = await group.write("y", force=True)
    assert "ok=3" in reply.status and "question" not in reply.text
