"""`ntm log --since --changes`, and the records behind it."""

import shutil
from datetime import datetime
from pathlib import Path

from ntm.demo.switch import Switch
from tests.support.lab import scripted


async def test_work_through_a_typed_hop_is_found(ntm, lab, home):
    steps = [b"sw1#", "\r", b"ssh r2\r\nr2#", "\r", b"conf t\r\nr2(config)#", "\r", b"no vlan 7\r\nr2(config)#"]
    steps += ["\r", 0.3, b"vlan x\r\n% Invalid input\r\nr2(config)#", "\r", b"show x\r\nr2(config)#"]
    terminal = await ntm.open(await lab.ssh(scripted(*steps)))
    await terminal.write("ssh r2\nconf t\nno vlan 7")
    await terminal.write("vlan x", timeout=0)
    await terminal.read()
    rows = [row[33:] or row for row in home.run("log", "--changes").stdout.splitlines()]
    assert rows == ["127.0.0.1", "r2(config)# no vlan 7", "r2(config)# vlan x  <- REJECTED"]
    assert home.run("log", "--changes", "--since", "2999-01-01").stdout == "No changes are recorded.\n"
    assert "30m, 8h" in home.run("log", "--since", "lately").stderr


async def test_hosts_keep_their_names_when_the_opening_is_older(ntm, lab, home):
    host = f"127.0.0.1:{await lab.ssh(Switch(hostname='sw1', privileged=True))}"
    terminal = await ntm.open(None, host=host)
    (home.project / "a.cfg").write_text("! a comment\nconfigure terminal\nvlan 7")
    since = datetime.now().isoformat()
    await terminal.write(file="a.cfg")
    heading, row = home.run("log", "--changes", "--since", since).stdout.splitlines()
    assert heading == host and row.endswith("sw1# [file a.cfg, lines 1-3]")


async def test_unsent_lines_are_recorded_without_what_may_be_a_password(ntm, terminal):
    await terminal.write("nonsense\nenable\nHunter-two\nsnmp-server community Zx9qLong RO\nshutdown")
    result, unsent = ntm.audit()[-2:]
    assert (result["event"], result["outcome"], unsent["count"], unsent["line"]) == ("result", "rejected", 4, 2)
    assert unsent["lines"] == ["enable", "<redacted>", "snmp-server community <secret:1> RO", "shutdown"]


def test_records_of_the_first_release_still_read(home):
    home.state.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "stored/0.1.0/audit.jsonl", home.state)
    done = home.run("log", "--changes")
    assert (done.stderr, done.stdout) == ("", "No changes are recorded.\n")  # it holds only reads
    with (home.state / "audit.jsonl").open("r+") as file:
        file.write(file.read().replace('"show clock", "class": "read"', '"no vlan 7", "class": "change"'))
    assert home.run("log", "--changes").stdout.endswith("model     no vlan 7\n")
