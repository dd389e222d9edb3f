"""Secrets, destructive commands and read-only sessions."""

import pytest

from ntm.demo.switch import ENABLE_SECRET, PASSWORD, Switch
from tests.support.home import ENTRIES
from tests.support.lab import scripted

COMMUNITY = "Nx5-monitor-Qp"


async def test_a_secret_is_typed_only_at_a_secret_prompt(ntm, lab):
    switch = Switch()
    terminal = await ntm.open(await lab.ssh(switch))
    assert (await terminal.secret("net/enable")).error == "not_secret_prompt"
    assert (await terminal.write(f"enable\n{ENABLE_SECRET}")).keys["unsent"] == "1"
    for entry in ("bastion/login", "top", "keyring:net/enable"):
        assert (await terminal.secret(entry)).error == "policy_denied"
    assert (await terminal.secret("net/absent")).error == "credential_error"
    for arguments in ({}, {"enter": False}, {"force": True}):
        assert "allow_plaintext_password" in (await terminal.write("Guess-4-me", **arguments)).text
    assert switch.received == b"enable\r"
    assert (await terminal.secret("pass:net/enable")).state == "prompt"
    assert "Guess-4-me" not in ntm.everything_kept() and ENABLE_SECRET not in ntm.everything_kept()


async def test_the_root_of_the_store_is_no_folder(ntm, lab):
    terminal = await ntm.open(
        await lab.tcp(scripted(b"Code: ")), protocol="console", allow_telnet=True, password_entry="top"
    )
    assert (await terminal.secret("other")).error == "policy_denied"


async def test_the_policy_binds_entries_to_hosts(ntm, lab):
    port = await lab.ssh(Switch())
    ntm.home.set_policy('secrets: {"net/*": [10.0.0.0/8], "*": ["*"]}')
    assert (await ntm.try_open(port)).error == "policy_denied"
    ntm.home.set_policy("secrets: {net/login: [127.0.0.1]}")
    terminal = await ntm.open(port)
    await terminal.write("enable")
    assert (await terminal.secret("net/enable")).error == "policy_denied"


@pytest.mark.parametrize("entry", ["net/new", "net/plain"])
async def test_inline_secrets(ntm, lab, switch, entry):
    ntm.home.set_policy("runtime: {transcripts_enabled: true}")
    terminal = await ntm.open(await lab.ssh(switch))
    await terminal.write("configure terminal")
    await terminal.write("description ", enter=False)
    assert (await terminal.secret(entry, inline=True)).error == "not_secret_prompt"
    await terminal.write(key="ctrl-u")
    await terminal.write("username ops secret ", enter=False)
    assert (await terminal.secret("net/question", inline=True)).error == "policy_denied"
    assert (await terminal.secret(entry, inline=True)).lines == ["<redacted>", "sw1(config)#"]
    assert switch.config[-1] == f"username ops secret {ENTRIES[entry]}"
    await terminal.write(key="up")
    await terminal.read(screen=True)
    await terminal.write(key="ctrl-u")
    assert "username ops secret <redacted>" in (await terminal.write("do show running-config")).lines
    assert (await terminal.call("read_output", grep=ENTRIES[entry])).keys["matches"] == "0"
    assert ENTRIES[entry] not in ntm.everything_kept()


async def test_a_masked_secret_goes_back_only_where_one_belongs(ntm, lab, switch):
    ntm.home.set_policy("runtime: {transcripts_enabled: true}")
    terminal, other = await ntm.open(await lab.ssh(switch)), await ntm.open(await lab.ssh(Switch(config=[])))
    assert "snmp-server community <secret:2> RO" in (await terminal.write("show running-config")).lines
    await terminal.write("configure terminal")
    for text in (
        "echo <secret:2>",
        "description password <secret:2>",
        "snmp-server community <redacted>",
        "key 7 <secret:99>",
    ):
        assert (await terminal.write(text)).error == "policy_denied"
    assert (await terminal.write("snmp-server community <secret:2>", enter=False)).error == "policy_denied"
    assert (await other.write("snmp-server community <secret:2>")).error == "policy_denied"
    assert (await terminal.write("no snmp-server community <secret:2>")).lines[
        0
    ] == "no snmp-server community <secret:2>"
    assert switch.commands[-1] == f"no snmp-server community {COMMUNITY}" and COMMUNITY not in str(switch.config)
    await terminal.write("snmp-server community Typed-by-model RO")
    await terminal.write("snmp-server community Typed-", enter=False)
    await terminal.write("in-halves RO")
    kept = ntm.everything_kept()
    assert not any(secret in kept for secret in (COMMUNITY, "Typed-", "in-halves", PASSWORD))


async def test_masking_can_be_turned_off_for_device_secrets_alone(ntm, lab, switch):
    ntm.home.set_policy("defaults: {mask_device_secrets: false}")
    switch.config.append(f"username demo password {PASSWORD}")
    reply = await (await ntm.open(await lab.ssh(switch))).write("show running-config")
    assert COMMUNITY in reply.text and "username demo password <redacted>" in reply.lines


async def test_the_line_that_enter_would_run_is_judged(ntm, terminal, switch):
    async def refused(**arguments):
        assert (await terminal.write(**arguments)).error == "sensitive_command"
        await terminal.write(key="ctrl-u")

    await refused(data="show clock\nwr er\nshow clock")
    await refused(data="rel\t")
    await refused(data="relxx\b\b")
    await terminal.write("re", enter=False, timeout=0)
    await refused(data="load")
    for key in ("enter", "ctrl-z", "ctrl-j", "ctrl-m"):
        await terminal.write("r", enter=False)
        await terminal.write(key="tab", timeout=0)
        await refused(key=key)
    assert not switch.commands
    await terminal.call("terminal_write_sensitive", data="reload")
    await terminal.write("n")
    await terminal.write(key="up", timeout=0)
    await refused(data="")
    assert switch.commands == ["reload"]
    writes = [(record["outcome"], record.get("class")) for record in ntm.audit() if record.get("data") == "reload"]
    assert ("sent", "destructive") in writes and ("sensitive_command", None) in writes


async def test_read_only(ntm, lab, switch):
    port = await lab.ssh(switch)
    asked = await ntm.open(port, read_only=True)
    ntm.home.set_policy("defaults: {allow_changes: false}")
    for terminal in (asked, await ntm.open(port)):
        for command in ("conf t", "sys", "commit", "wr", "/ip address add", "show clock\nwr", "reload"):
            assert (await terminal.write(command)).error == "read_only"
            assert (await terminal.call("terminal_write_sensitive", data=command)).error == "read_only"
        assert not switch.commands
    for command in ("show reload", "display current-configuration | include reboot", "terminal length 0", "conf ?", ""):
        assert not (await asked.write(command)).is_error


async def test_a_read_only_session_cannot_agree_to_save_at_login(ntm, lab):
    device = scripted(b"Are you sure to save now?[Y/N]:", "N", b"N", "\r", b"\r\n<sw1>")
    terminal = await ntm.open(await lab.ssh(device), read_only=True)
    assert (await terminal.write("Y")).error == "read_only"
    assert (await terminal.write("N")).state == "prompt"


@pytest.mark.parametrize(("level", "refused"), [("none", []), ("Changes", ["write", "erase x"])])
async def test_confirm_commands(ntm, lab, switch, level, refused):
    ntm.home.set_policy(f"defaults: {{confirm_commands: {level}}}")
    terminal = await ntm.open(await lab.ssh(switch))
    assert [line for line in ("show clock", "write", "erase x") if (await terminal.write(line)).is_error] == refused


@pytest.mark.parametrize(
    ("prompt", "first", "reply", "second"),
    [
        ("[ops@gw1] > ", "/system", "[ops@gw1] /system> ", "shutdown"),
        ("olt1(config)#", "undo service-port", "{ all<K>|index<U> }:", "all"),
        ("sw1#", "show x", "a\r\n --More-- ", "qreload"),
    ],
)
async def test_a_destructive_command_in_two_steps(ntm, lab, prompt, first, reply, second):
    device = scripted(prompt.encode(), "\r", f"{first}\r\n{reply}".encode())
    terminal = await ntm.open(await lab.ssh(device))
    await terminal.write(first, pager=False)
    assert (await terminal.write(second, force=True)).error == "sensitive_command"


async def test_a_read_only_session_cannot_save_on_the_way_out(ntm, lab):
    device = scripted(b"sw1#", "\r", b"logout\r\nDo you want to save current configuration [y/n]? ")
    terminal = await ntm.open(await lab.ssh(device), read_only=True)
    await terminal.write("logout")
    assert (await terminal.write("y")).error == "read_only"


async def test_help_in_mid_line_hides_nothing_from_the_guards(ntm, terminal, switch):
    for line in ("? reload", "relo?ad"):
        assert (await terminal.write(line)).error == "sensitive_command"
    await terminal.write("configure terminal")
    assert (await terminal.write("username a secret ?")).lines[0] == "username a secret ?"
    await terminal.write("username a ?secret Op6r-typed")
    assert switch.config[-1] == "username a secret Op6r-typed" and "Op6r" not in ntm.everything_kept()
