"""`file` and `values`."""

import os

import pytest

from ntm.demo.switch import Switch
from ntm.errors import NtmError
from ntm.policy.settings import Policy
from ntm.saved.store import Host
from ntm.service import local_files
from ntm.service.values import Values
from tests.support.virtual_ntm import in_virtual_time

CONFIG = "configure terminal\ninterface Gi0/1\n description Zürich\nend\n"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CONFIG.encode(), "utf-8"),
        (CONFIG.replace("\n", "\r\n").encode("utf-8-sig"), "utf-8"),
        (CONFIG.replace("\n", "\r").encode(), "utf-8"),
        (CONFIG.replace("\n", "\r\r\n").encode(), "utf-8"),
        (CONFIG.replace("\n ", "\n\t").encode("utf-16"), "utf-8"),
        (CONFIG.rstrip().encode("cp1252") + b"\n\n\x1a", "cp1252"),
        (CONFIG.encode(), "cp1252"),
    ],
)
def test_a_file_as_editors_save_it(folder, content, encoding):
    (folder / "a").write_bytes(content)
    assert local_files.read_lines(folder / "a", encoding) == CONFIG.splitlines()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CONFIG.encode("cp1252"), "line 3 is neither UTF-8"),
        (b"a\nbanner motd \x03hi\x03", "line 2 holds the control character"),
        (b"\n\n", "is empty"),
        (b"-----BEGIN OPENSSH PRIVATE KEY-----\nabc", "private key"),
        (b"Bag Attributes\n-----BEGIN PRIVATE KEY-----\nabc", "line 2 starts a private key"),
        (b"a" * (local_files.MAX_BYTES + 1), "16 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_typed(folder, content, complaint):
    (folder / "a").write_bytes(content)
    with pytest.raises(NtmError, match=complaint):
        local_files.read_lines(folder / "a", "utf-8")


async def test_only_regular_files_under_the_allowed_folders(ntm, terminal, switch, home):
    (home.project / ".hidden").mkdir()
    for path in (home.path / "outside", home.project / ".env", home.project / ".hidden/a", home.project / "fine"):
        path.write_text("show clock\n")
    (home.project / "link").symlink_to(home.path / "outside")
    (home.project / "to_dot").symlink_to(home.project / ".env")
    os.mkfifo(home.project / "fifo")
    for name in ("../outside", "~/outside", "link", ".env", ".hidden/a", "to_dot", "/proc/self/environ"):
        assert (await terminal.write(file=name)).error == "policy_denied"
    for name in ("fifo", "absent", ".", "a\0b"):
        assert (await terminal.write(file=name)).error == "invalid_argument"
    assert not switch.commands
    assert (await terminal.write(file="fine")).keys["sent"] == "1"


def test_the_policy_names_the_folders(folder, monkeypatch):
    policy = Policy(files={"allow": [str(folder / ".configs")]})
    assert local_files.allowed_path(str(folder / ".configs/a"), policy).name == "a"
    monkeypatch.chdir("/")
    for denying in (policy, Policy(), Policy(files={"allow": []})):
        with pytest.raises(NtmError, match=r"files\.allow"):
            local_files.allowed_path("etc/hostname", denying)


async def test_a_stop_says_where_to_go_on(ntm, terminal, switch, home):
    (home.project / "a.cfg").write_text("configure terminal\ninterface Gi0/1\nnonsense\n description x\nend\n")
    reply = await terminal.write(file="a.cfg", from_line=1)
    assert [reply.keys[name] for name in ("sent", "rejected", "unsent", "from_line")] == ["3", "3", "2", "4"]
    assert [line.partition(":")[0] for line in reply.lines if line.startswith("line ")] == ["line 1", "line 3"]
    assert "% Invalid" in reply.text and "Gi0/1" not in reply.text
    reply = await terminal.write(file="a.cfg", from_line=3)
    assert (reply.keys["rejected"], reply.keys["from_line"]) == ("3", "4")
    reply = await terminal.write(file="a.cfg", from_line=4)
    assert (reply.keys["sent"], reply.lines) == ("2", ["sw1#"])
    assert (await terminal.write(file="a.cfg", from_line=6)).error == "invalid_argument"


async def test_a_file_is_judged_whole(ntm, terminal, switch, home):
    (home.project / "a.cfg").write_text("show clock\n" * 500 + "write erase\n")
    refusal = await terminal.write(file="a.cfg", from_line=2)
    assert refusal.error == "sensitive_command" and "Line 501" in refusal.text and not switch.commands
    assert (await terminal.call("terminal_write_sensitive", file="a.cfg", from_line=501)).keys["sent"] == "1"


async def test_a_file_for_each_host(ntm, lab, home):
    switches = [Switch(hostname=f"sw{number}", privileged=True) for number in (1, 2)]
    hosts = [f"127.0.0.1:{await lab.ssh(switch)}" for switch in switches]
    fleet = await ntm.open(None, host=",".join(hosts))
    (home.project / f"{hosts[0]}.cfg").write_text("show clock\n")
    assert (await fleet.write(file="{{host}}.cfg")).error == "invalid_argument" and not switches[0].commands
    (home.project / f"{hosts[1]}.cfg").write_text("show version\n")
    assert (await fleet.write(file="{{host}}.cfg")).keys["ok"] == "2"
    assert [switch.commands for switch in switches] == [["show clock"], ["show version"]]


@pytest.mark.parametrize(
    "text",
    [
        'host,Site\nr1,"a, b"\n',
        "\ufeffHOST;site;\r\n\r\nR1; a, b ;\r\n;;\r\n",
        "host\tsite\nr1\ta, b\nother\tc",
        '"host", "site"\r"r1:22", "a, b"',
    ],
)
def test_values_as_people_write_them(text):
    values = Values(text)
    (row,) = values.rows_for({"id": Host("r1", "r1", 22)}).values()
    assert values.filled("name {{ site }} {{SITE}}", row) == "name a, b a, b"


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ("name,x\nhost0,a\nhost1,b", "starts with `host`"),
        ("host,x\nhost0,a", "no row is for the host host1"),
        ("host,y\nhost0,a\nhost1,b", "no column is named 'x'"),
        ("host,x\nhost0,a\nhost1,", "host1 has no value"),
        ("host,x\nhost0,a\nhost1", "host1 has no value"),
        ("host,x\nhost0,a\nhost1,b,c", "more values"),
        ("host,x\nhost0,a\nhost1,b\nhost1,c", "repeats the host"),
        ("host,x,X\nhost0,a,a\nhost1,b,b", "twice"),
        ('host,x\nhost0,a\nhost1,"b\nreload"', "line break"),
        ('host,x\nhost0,a\nhost1,"b', "quotes"),
        ("host,x\nhost0,clock\nhost1,clock; reload", "For host1: Line 1"),
    ],
)
@in_virtual_time
async def test_a_mistake_in_values_sends_nothing_to_anyone(ntm, values, complaint):
    switches = [Switch(privileged=True), Switch(privileged=True)]
    refusal = await (await ntm.open(*switches)).write("show {{x}}", values=values)
    assert refusal.is_error and complaint in refusal.text and not any(switch.received for switch in switches)


@in_virtual_time
async def test_a_change_with_values_goes_to_one_member_first(ntm):
    switches = [Switch(privileged=True), Switch(privileged=True)]
    fleet = await ntm.open(*switches)
    reply = await fleet.write("configure terminal\n{{x}}", values="host,x\nhost0,nonsense\nhost1,hostname b")
    assert reply.keys["failed"] == "2" and not switches[1].received
