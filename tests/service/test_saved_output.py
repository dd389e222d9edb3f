"""`save_as`, `diff_with`, `ignore` and `ntm saved`."""

import os
import shutil
from pathlib import Path

import pytest

from ntm.demo.switch import PASSWORD, Switch
from tests.support.client import serving
from tests.support.home import ENTRIES
from tests.support.lab import scripted

COMMUNITY = "Nx5-monitor-Qp"
LOG = b"*Mar  1 10:00:01.123: %LINK-3-UPDOWN: port 1 went down\r\n"


def exported(home, name="before", *options) -> dict[str, str]:
    folder = home.path / "export"
    shutil.rmtree(folder, ignore_errors=True)
    done = home.run("saved", "export", name, str(folder), *options)
    assert done.returncode == 0, done.stderr
    return {path.name: path.read_text() for path in folder.rglob("*.txt")}


@pytest.mark.parametrize("policy", ["", "defaults: {mask_device_secrets: false}"])
async def test_a_backup_is_sealed_on_disk_and_verbatim_when_exported(ntm, lab, switch, home, policy):
    home.set_policy(policy)
    switch.config.append(f"username demo password {PASSWORD}")
    terminal = await ntm.open(await lab.ssh(switch))
    reply = await terminal.write("show running-config\nshow clock", save_as="before")
    assert (reply.keys["saved"], reply.lines) == ("2", []) and "warning" not in reply.keys
    assert COMMUNITY not in ntm.everything_kept() and PASSWORD not in ntm.everything_kept()
    files = exported(home)
    assert all(f"{line}\n" in files["show_running-config.txt"] for line in switch.config)
    assert "sw1#" not in str(files) and "show clock" not in str(files.values())
    assert home.run("saved").stdout.split()[6:9] == ["before", "1", "2"]
    assert home.run("saved", "rm", "before").returncode == 0 and home.run("saved").stdout == "Nothing is saved.\n"
    assert "Nothing is saved as .." in home.run("saved", "rm", "..").stderr


@pytest.mark.parametrize("policy", ["", "defaults: {mask_device_secrets: false}"])
async def test_text_that_looks_like_a_stand_in_is_saved_as_it_is(ntm, lab, switch, home, policy):
    home.set_policy(policy)
    switch.config += [f"banner <secret:{number}> and <redacted>" for number in range(1, 9)]
    switch.config += ["username a password <redacted>", "username b password x<secret:1>y", f"alias {PASSWORD}"]
    terminal = await ntm.open(await lab.ssh(switch))
    assert "warning" not in (await terminal.write("show running-config", save_as="before")).keys
    assert "".join(f"{line}\n" for line in switch.config[-11:]) in exported(home)["show_running-config.txt"]
    switch.config[-3] = "username a password <secret:1>"
    assert (await terminal.write("show running-config", diff_with="before")).keys["changed"] == "2"


async def test_secrets_compare_by_their_values_across_restarts(home, lab, switch):
    port = await lab.ssh(switch)
    switch.config += [f"username a password {ENTRIES['net/new']}", f"username b password {PASSWORD}"]
    async with serving(home) as ntm:
        await (await ntm.open(port)).write("show running-config", save_as="before")
    async with serving(home) as ntm:
        terminal = await ntm.open(port)
        await terminal.write("show running-config")
        await terminal.write("configure terminal\nusername c secret ", enter=False)
        await terminal.secret("net/new", inline=True)  # so user a's now shows as <redacted>
        await terminal.write("end")
        for comparison in ({"diff_with": "before"}, {"diff": True}):
            switch.config[-1] = "username c secret x"
            reply = await terminal.write("sh run", ignore="username c.*", **comparison)
            assert reply.keys["changed"] == "0", reply
        switch.config[-2] = f"username b password {ENTRIES['net/new']}"  # both are <redacted>
        for comparison in ({"diff": True}, {"diff_with": "before"}):
            reply = await terminal.write("sh run", ignore="username c.*", **comparison)
            assert reply.lines == [f"{sign} username b password <redacted>" for sign in "-+"]


async def test_with_no_store_it_is_saved_masked_and_says_so(home, lab, switch):
    nothing = {"PASSWORD_STORE_DIR": "/nonexistent", "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    async with serving(home, **nothing) as ntm:
        login = {"password_entry": None, "password": PASSWORD, "allow_plaintext_password": True}
        terminal = await ntm.open(await lab.ssh(switch), **login)
        assert (await terminal.write("show running-config", save_as="before")).keys["warning"] == "saved_masked"
        reply = await terminal.write("show running-config", diff_with="before")
        assert (reply.keys["changed"], reply.keys["warning"]) == ("0", "secrets_not_compared")
    assert "community <redacted> RO" in exported(home)["show_running-config.txt"]
    assert "masked" in home.run("saved").stdout


@pytest.mark.parametrize(
    ("reply", "arguments"),
    [
        ([b"% Invalid input\r\nsw1#"], {}),
        ([b"row\r\n"], {"timeout": 0.3}),
        ([b"row\r\n", b""], {}),
        ([b"row\r\n --More-- "], {"pager": False}),
        ([b"half a r\r\n" + LOG + b"ow\r\nsw1#"], {}),
    ],
    ids=["refused", "running", "dropped", "paged", "cut by a log"],
)
async def test_what_is_not_whole_leaves_the_old_one(ntm, lab, home, reply, arguments):
    whole = b"show x\r\nrow 1\r\n\r\n" + LOG + b"row 2\r\nsw1#"
    terminal = await ntm.open(await lab.ssh(scripted(b"sw1#", "\r", whole, "\r", b"show x\r\n", *reply)))
    await terminal.write("show x", save_as="before")
    failure = await terminal.write("show x", save_as="before", **arguments)
    assert failure.keys["saved"] == "0" and "not_saved" in failure.keys["warning"] and failure.lines
    assert exported(home, "before", "--all") == {"show_x.txt": "row 1\nrow 2\n"}


async def test_a_listing_that_was_left_is_nothing_to_compare_with(ntm, lab):
    page, rest = b"show x\r\nrow 1\r\n --More-- ", b"\r         \rrow 2\r\nsw1#"
    device = scripted(b"sw1#", "\r", page, "q", b"\r         \rsw1#", "\r", page, " ", rest)
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write("show x", pager=False)
    assert (await terminal.write(key="q", save_as="before")).keys["saved"] == "0"
    assert (await terminal.write("show x", diff=True)).keys["warning"] == "nothing_to_diff"


async def test_saving_again_loses_nothing(ntm, terminal, switch, home):
    await terminal.write("show running-config\nshow clock", save_as="before")
    switch.config.append("hostname other")
    reply = await terminal.write("sh run", save_as="before", diff_with="before")
    assert (reply.keys["replaced"], reply.lines) == ("1", ["+ hostname other"])
    assert sorted(exported(home)) == ["sh_run.txt", "show_clock.txt"]
    assert sorted("hostname other" in text for text in exported(home, "before", "--all").values()) == [0, 0, 1]
    (home.path / "export/127.0.0.1/sh_run.txt").write_text("mine")
    assert "nothing was written" in home.run("saved", "export", "before", "export").stderr


async def test_one_host_is_compared_with_another(ntm, lab):
    switches = [Switch(hostname=name, privileged=True) for name in ("sw1", "sw2")]
    switches[1].config.append("ntp server 192.0.2.1")
    hosts = [f"127.0.0.1:{await lab.ssh(switch)}" for switch in switches]
    golden, fleet = await ntm.open(None, host=hosts[0]), await ntm.open(None, host=",".join(hosts))
    await golden.write("show running-config", save_as="golden")
    reply = await fleet.write("show running-config", diff_with=f"golden@{hosts[0]}", ignore="^hostname.*")
    assert reply.keys["ok"] == "2" and [line for line in reply.lines if line[0] in "+-"] == ["+ ntp server 192.0.2.1"]
    reply = await fleet.write("show running-config", diff_with="golden")
    assert (reply.keys["ok"], reply.keys["failed"]) == ("1", "1") and "nothing_to_diff" in reply.text
    for arguments in ({"diff_with": "golden@r9"}, {"diff_with": "absent"}, {"save_as": "../x"}, {"save_as": ".x"}):
        assert (await fleet.write("show clock", **arguments)).error == "invalid_argument"
    assert "show clock" not in switches[0].commands


async def test_a_read_that_asks_for_its_parameters(ntm, lab, home):
    device = scripted(b"olt1#", "\r", b"display board 0\r\n{ <cr>||<K> }:", "\r", b"\r\n  slot 1\r\nolt1#")
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write("display board 0")
    await terminal.write("", save_as="before")
    assert exported(home) == {"display_board_0.txt": "  slot 1\n"}


async def test_a_device_behind_a_typed_login_is_a_host_of_its_own(ntm, lab, home):
    def config(name: str) -> list:
        return ["\r", f"show run\r\nhostname {name}\r\n{name}#".encode()]

    steps = [b"r1#", *config("r1"), "\r", b"ssh r1-b\r\nr1-b#", *config("r1-b"), "\r", b"exit\r\nr1#", *config("r1")]
    terminal = await ntm.open(await lab.ssh(scripted(*steps, "\r", b"hostname r9\r\nr9#", *config("r9"))))
    await terminal.write("show run", save_as="before")
    await terminal.write("ssh r1-b")
    reply = await terminal.write("show run", save_as="before", diff=True)
    assert "replaced" not in reply.keys and reply.keys["warning"] == "nothing_to_diff"
    await terminal.write("exit")
    assert (await terminal.write("show run", diff_with="before")).keys["changed"] == "0"
    await terminal.write("hostname r9")
    assert (await terminal.write("show run", diff_with="before")).lines == ["- hostname r1", "+ hostname r9"]
    exported(home)
    assert (home.path / "export/r1-b/show_run.txt").read_text() == "hostname r1-b\n"


async def test_one_address_behind_two_jump_hosts_is_two_hosts(ntm, lab, switch):
    port = await lab.ssh(switch)
    for _ in range(2):
        terminal = await ntm.open(port, jump=f"demo@127.0.0.1:{await lab.sshd()}", jump_password_entry="net/login")
        reply = await terminal.write("show clock", save_as="before")
        assert reply.keys["saved"] == "1" and "replaced" not in reply.keys


async def test_configuration_that_looks_like_a_log(terminal, switch, home):
    switch.config.append(' event syslog pattern "%LINEPROTO-5-UPDOWN: Line protocol"')
    assert (await terminal.write("show running-config", save_as="before")).keys["saved"] == "1"
    switch.config += ["banner motd ^C", "", "%SEC-4-NOTICE: keep out", "^C"]
    assert (await terminal.write("show running-config", save_as="before")).keys["logs"] == "1"
    switch.config.append(" description see %LINK-3-UPDOWN: flaps")
    assert "cut_by_log" in (await terminal.write("show running-config", save_as="before")).keys["warning"]
    assert "warning" not in (await terminal.write("show running-config", save_as="before")).keys
    assert "\n".join(switch.config) in exported(home)["show_running-config.txt"]
    assert (await terminal.write("show running-config", diff_with="before")).keys["changed"] == "0"


async def test_ignoring_numbers_hides_no_changed_secret(terminal, switch):
    await terminal.write("show running-config", save_as="before")
    switch.config[:] = [line.replace(COMMUNITY, "Other9-comm-Zz") for line in switch.config]
    for ignore, changed in ((r"\d+", "2"), (r"community \S+", "0")):
        reply = await terminal.write("show running-config", diff_with="before", ignore=ignore)
        assert reply.keys["changed"] == changed


async def test_a_listing_that_is_not_known_as_a_read_is_saved_too(ntm, lab, home):
    steps = [b"sw1#", "\r", b"show x\r\nB\xfcro\r\nsw1#", "\r", b"vendor-dump\r\nrow\r\nsw1#"]
    terminal = await ntm.open(await lab.ssh(scripted(*steps)))
    reply = await terminal.write("show x\nvendor-dump", save_as="before", allow_output=".")
    assert reply.keys["warning"] == "other_encoding" and exported(home)["vendor-dump.txt"] == "row\n"


async def test_until_takes_no_log_message_for_the_answer(ntm, lab):
    terminal = await ntm.open(await lab.ssh(scripted(b"sw1#", "\r", b"show x\r\nup\r\n\r\n" + LOG + b"sw1#")))
    assert (await terminal.write("show x", until="down", timeout=2)).keys["warning"] == "not_matched"


def test_files_of_the_first_format_still_open(home):
    stored = Path(__file__).parents[1] / "stored/saved-v1"
    shutil.copytree(stored / "saved", home.state / "saved")
    (home.path / "stored_keyring.py").write_text((stored / "keyring_backend.txt").read_text())
    home.environment |= {"PYTHON_KEYRING_BACKEND": "stored_keyring.Stored", "PYTHONPATH": os.fspath(home.path)}
    assert f"snmp-server community {COMMUNITY} RO\n" in exported(home)["show_running-config.txt"]
