"""`ntm open`: the operator logs in, and a model goes on."""

import asyncssh

from ntm.demo.switch import ENABLE_SECRET, PASSWORD, USER, Switch
from tests.support.listing import listed
from tests.support.seat import DETACH, run

CODE = "48151623"
TRUSTING = ("--host-key-policy", "accept_new")


class AskingForCode(asyncssh.SSHServer):
    def kbdint_auth_supported(self):
        return True

    def get_kbdint_challenge(self, *_):
        return "", "", "", [("Password: ", False), ("Enter the number on your fob: ", True)]

    def validate_kbdint_response(self, _, responses):
        return list(responses) == [PASSWORD, CODE]


async def test_a_login_with_a_one_time_code_through_a_jump_host(ntm, lab, home, seat):
    home.set_policy("runtime: {transcripts_enabled: true}")
    switch = Switch()
    port, gate = await lab.ssh(switch, server_factory=AskingForCode), await lab.sshd()
    operator = seat("open", f"{USER}@127.0.0.1:{port}", "--jump", f"{USER}@127.0.0.1:{gate}", *TRUSTING, columns=160)
    await operator.shows_status("YOU type")
    for question, answer in [("password:", PASSWORD), ("Password:", PASSWORD), ("fob:", CODE), (">", "enable")]:
        await operator.until(lambda question=question: operator.cursor_row.endswith(question))
        operator.type(f"{answer}\r")
    await operator.is_at("Password:")
    operator.type(f"{ENABLE_SECRET}\r")
    await operator.until(lambda: operator.cursor_row.endswith("#"))
    (session_id,) = await listed(home)
    assert session_id not in (await ntm.call("session_status")).text
    operator.type(DETACH)
    assert await operator.exit_status() == 0 and f'open_session(resume="{session_id}")' in operator.text

    resumed = await ntm.resume(session_id)
    assert "Authorised use only" in resumed.opening.text
    assert (await resumed.write("show clock")).state == "prompt"
    assert switch.commands == ["enable", "show clock"]
    assert [record["actor"] for record in ntm.audit() if record["event"] == "open"] == ["operator"] * 2
    for secret in (PASSWORD, CODE, ENABLE_SECRET):
        assert secret not in ntm.everything_kept() and secret.encode() not in operator.raw


async def test_telnet_needs_no_further_opt_in_and_a_stored_password_works(lab, home, seat):
    port = await lab.telnetd(Switch(hostname="sw1", asks_login=True))
    operator = seat("open", f"{USER}@127.0.0.1:{port}", "--protocol", "telnet", "--password-entry", "net/login")
    await operator.is_at("sw1>")
    operator.hang_up()
    (session,) = (await listed(home)).values()
    assert session["route"].startswith("telnet")


async def test_what_cannot_be_opened(lab, home, seat):
    target = f"{USER}@127.0.0.1:{await lab.ssh(Switch())}"
    assert "needs a terminal" in (await run(home, "open", target)).stderr
    for arguments, told in [
        ([target], "--host-key-policy"),
        ([target, "--port", "many"], "valid integer"),
        ([f"{target},other"], "one host"),
    ]:
        operator = seat("open", *arguments, columns=200)
        assert await operator.exit_status() == 1 and told in operator.text
    home.set_policy("hosts: {deny: [127.0.0.1]}")
    await seat("open", target, *TRUSTING).shows("hosts.deny")
    assert not await listed(home)


async def test_a_login_that_fails_by_hand_ends_with_its_reason(lab, home, seat):
    port = await lab.sshd("MaxAuthTries=1", "KbdInteractiveAuthentication=no")
    operator = seat("open", f"{USER}@127.0.0.1:{port}", *TRUSTING, columns=200)
    await operator.shows("password:")
    await operator.shows_status("YOU type")
    operator.type("Zz9-not-it\r")
    assert await operator.exit_status() == 1
    assert "auth_failed" in operator.text and "resume" not in operator.text


async def test_ctrl_c_gives_the_login_up(lab, home, seat):
    operator = seat("open", f"{USER}@127.0.0.1:{await lab.sshd()}", *TRUSTING, columns=200)
    await operator.shows("password:")
    await operator.shows_status("YOU type")
    operator.type("half\x03")
    await operator.exit_status()
    assert "closed_by_operator" in operator.text and not await listed(home)
