"""Ways to log in that need more than a key file, and what a failure says of the user's set-up."""

import os
import shutil
import subprocess

import pytest

from ntm.connect import config_notes, user_config
from ntm.connect.address import Address
from ntm.connect.route import Hop, SshSettings
from ntm.demo.switch import USER
from ntm.errors import NtmError
from ntm.policy.rules import Identity
from tests.support.client import eventually, serving
from tests.support.home import ENTRIES
from tests.support.lab import free_port, is_listening, make_key

BY_KEY = {"password_entry": None}
SOFT_TOKEN = "/usr/lib/softhsm/libsofthsm2.so"


def configure(home, text):
    (home.path / ".ssh" / "config").write_text(text)


def run(*argv, **environment):
    search = {"PATH": f"{os.environ['PATH']}:/usr/sbin"}
    return subprocess.check_output(argv, env=os.environ | search | environment, text=True, stderr=subprocess.DEVNULL)


async def test_kerberos(each_ssh, home, lab):
    folder, port = lab.folder, free_port()
    (folder / "krb5.conf").write_text(
        f"""
        [libdefaults]
        default_realm = LAB
        dns_canonicalize_hostname = false
        dns_lookup_kdc = false
        qualify_shortname = ""
        [realms]
        LAB = {{
            kdc = 127.0.0.1:{port}
            kdc_listen = 127.0.0.1:{port}
            kdc_tcp_listen = 127.0.0.1:{port}
            database_name = {folder}/principals
            key_stash_file = {folder}/stash
        }}
    """.replace("        ", "")
    )
    places = {name: str(folder / "krb5.conf") for name in ("KRB5_CONFIG", "KRB5_KDC_PROFILE")}
    places |= {"KRB5CCNAME": str(folder / "tickets"), "KRB5_KTNAME": str(folder / "keytab"), "KRB5RCACHETYPE": "none"}
    run("kdb5_util", "create", "-s", "-P", "master", **places)
    for principal in (USER, "host/127.0.0.1"):
        run("kadmin.local", "addprinc", "-randkey", principal, **places)
        run("kadmin.local", "ktadd", principal, **places)
    lab.start("/usr/sbin/krb5kdc", "-n", **places)
    await eventually(lambda: is_listening(port))
    run("kinit", "-k", USER, **places)
    only_kerberos = [
        "GSSAPIAuthentication=yes",
        "GSSAPIStrictAcceptorCheck=no",
        "AuthenticationMethods=gssapi-with-mic",
    ]
    server = await lab.sshd(*only_kerberos, **places)
    async with serving(home, **places) as ntm:
        assert (await ntm.try_open(server, **BY_KEY)).error == "auth_failed"
        configure(home, "GSSAPIAuthentication yes\nGSSAPIDelegateCredentials yes\n")
        terminal = await ntm.open(server, **BY_KEY)
        assert not any("Delegate" in text for text in home.processes().values())
        assert (await terminal.write("echo in")).output == ["in"]


async def test_a_key_on_a_token(each_ssh, ntm, lab):
    settings = ntm.home.path / ".config" / "softhsm2" / "softhsm2.conf"
    settings.parent.mkdir()
    settings.write_text(f"directories.tokendir = {settings.parent}\n")
    key, pin = make_key(lab.folder / "key", "ecdsa"), ENTRIES["keys/passphrase"]
    run("ssh-keygen", "-p", "-N", "", "-m", "PKCS8", "-f", key)
    token = ["softhsm2-util", "--label", "card", "--pin", pin]
    run(*token, "--init-token", "--free", "--so-pin", "unused", SOFTHSM2_CONF=str(settings))
    run(*token, "--import", key, "--token", "card", "--id", "01", SOFTHSM2_CONF=str(settings))
    configure(ntm.home, f"PKCS11Provider {SOFT_TOKEN}\n")
    terminal = await ntm.open(await lab.sshd(key=key), key_passphrase_entry="keys/passphrase", **BY_KEY)
    assert terminal.opening.state == "secret" and "Enter PIN for 'card'" in terminal.opening.text
    assert (await terminal.secret("keys/passphrase")).state == "prompt"


async def test_the_keychain_is_used_only_where_the_config_says(ntm, lab, switch):
    configure(ntm.home, "IgnoreUnknown UseKeychain\nHost mac\n  UseKeychain yes\nHost *\n  HostName 127.0.0.1\n")
    port = await lab.ssh(switch)
    for host in ("other", "mac"):
        await ntm.open(port, host=host)
        assert any("UseKeychain=yes" in text for text in ntm.home.processes().values()) == (host == "mac")


async def test_a_failed_key_login_says_that_no_agent_was_found(each_ssh, home, lab):
    keys_only = await lab.sshd("AuthenticationMethods=publickey")
    async with serving(home) as ntm:
        assert (
            "No ssh agent was found: the server has no SSH_AUTH_SOCK" in (await ntm.try_open(keys_only, **BY_KEY)).text
        )
        asked = await ntm.try_open(await lab.sshd(), **BY_KEY)
        assert (asked.state, asked.keys["warning"]) == ("secret", "no_ssh_agent")
        configure(home, f"IdentityAgent {lab.folder}/gone\n")
        assert f"nothing listens at {lab.folder}/gone" in (await ntm.try_open(keys_only, **BY_KEY)).text
        configure(home, f"IdentityAgent {await lab.agent(make_key(lab.folder / 'wrong'))}\n")
        refused = await ntm.try_open(keys_only, **BY_KEY)
        assert refused.error == "auth_failed" and "agent" not in refused.text


async def test_variables_that_the_client_has_taken_away(each_ssh, ntm, lab, switch):
    configure(ntm.home, "ControlPath ${GONE}/%C\nIdentityAgent ${VAULT}/agent\nHost x\n  IdentityAgent ${TOO}\n")
    assert (await ntm.try_open(await lab.ssh(switch))).state == "prompt"
    reply = await ntm.try_open(await lab.sshd("AuthenticationMethods=publickey"), **BY_KEY)
    assert "IdentityAgent needs $VAULT" in reply.text and "TOO" not in reply.text


async def test_a_failure_names_only_what_was_dropped_for_that_hop(each_ssh, ntm, lab, switch):
    configure(
        ntm.home,
        """
        Host gate
          HostName 127.0.0.1
          ProxyCommand relay --token Zq4-token
          LocalForward 1 sw:1
        Match host elsewhere
          SetEnv A=b
        Host 127.0.0.1
          VerifyHostKeyDNS yes
        """,
    )
    reply = await ntm.try_open(await lab.ssh(switch), jump=f"gate:{free_port()}")
    assert reply.lines[-1].endswith("plain ssh does: ProxyCommand (use jump or socks).") and "Zq4" not in reply.text


async def test_a_failure_names_what_the_system_file_sets(tmp_path, monkeypatch):
    monkeypatch.setattr(user_config, "SYSTEM_FILE", tmp_path / "ssh_config")
    user_config.SYSTEM_FILE.write_text(
        "SendEnv LANG\nGSSAPIAuthentication yes\nHost sw*\n  User ops\n  Ciphers +3des-cbc\n"
    )
    hop = Hop("target", "sw1", "sw1", 22, USER, Identity(("sw1",)), password_entry="net/login")
    hop.ssh = SshSettings("ssh", user_config.HostConfig(Address("sw1")), None, [])
    for code, message, named in [
        ("auth_failed", "Permission denied (password).", "User"),
        ("auth_failed", "Permission denied (gssapi-with-mic).", "GSSAPIAuthentication, User"),
        ("algorithm_mismatch", "No cipher is shared.", "Ciphers"),
    ]:
        noted = await config_notes.with_notes(NtmError(code, message), hop, config_notes.SystemConfigs())
        assert f"ssh_config, which sets {named}." in noted.message


async def test_a_fleet_that_fails_does_not_run_ssh_again_for_each_host(tmp_path, monkeypatch):
    monkeypatch.setattr(user_config, "SYSTEM_FILE", tmp_path / "ssh_config")
    user_config.SYSTEM_FILE.write_text("User ops\n")
    configs = config_notes.SystemConfigs()
    readings = [await configs.for_host(Address(f"sw{number}")) for number in range(30)]
    assert [reading.given.host for reading in readings] == [f"sw{min(number, 9)}" for number in range(30)]


@pytest.mark.parametrize(
    ("logged", "blames_the_policy"),
    [
        ("ssh_dispatch_run_fatal: Connection to 127.0.0.1 port 22: error in libcrypto", True),
        ('Load key "id_rsa": error in libcrypto', False),
    ],
)
async def test_a_crypto_policy_that_forbids_sha1(home, logged, blames_the_policy):
    """ssh on RHEL 9 logs the first, and any ssh the second for a key file with CR LF."""
    home.add_program(
        "ssh",
        f"""case "$*" in *" -E "*) ;; *) exec {shutil.which("ssh")} "$@";; esac
        while [ "$1" != -E ]; do shift; done
        echo '{logged}' >>"$2"; exit 255""",
    )
    async with serving(home) as ntm:
        reply = await ntm.try_open(22, legacy_algorithms="ssh-rsa")
    assert logged in reply.text and ("update-crypto-policies --set DEFAULT:SHA1" in reply.text) == blames_the_policy
