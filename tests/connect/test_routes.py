"""Jump hosts, SOCKS5, old algorithms and the user's ssh config."""

import re

import asyncssh
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from ntm.demo.switch import PASSWORD, USER, Switch, mac_row
from tests.support.client import eventually
from tests.support.home import ENTRIES
from tests.support.lab import free_port, is_listening, make_key

BASTION, PROXY = ENTRIES["bastion/login"], ENTRIES["proxy/login"]
MAC_TABLE = [mac_row(index) for index in range(620)]
ANCIENT = {"kex_algs": ["diffie-hellman-group1-sha1"], "encryption_algs": ["3des-cbc"], "mac_algs": ["hmac-sha1"]}


def sha1_only(key):
    return {"server_host_keys": [key], "server_host_key_algs": ["ssh-rsa"]}


def ancient():
    return ANCIENT | sha1_only(asyncssh.generate_private_key("ssh-rsa"))


async def route_through(lab, parts):
    route = {}
    if "socks" in parts:
        route["socks"] = f"127.0.0.1:{await lab.socks()}"
    if "socks-password" in parts:
        route |= {"socks": f"me@127.0.0.1:{await lab.socks('me', PROXY)}", "socks_password_entry": "proxy/login"}
    if hops := [f"{USER}@127.0.0.1:{await lab.sshd(password=BASTION)}" for part in parts if part == "jump"]:
        route |= {"jump": ",".join(hops), "jump_password_entry": "bastion/login"}
    return route


async def works(terminal):
    assert (await terminal.write("show clock")).output == ["*09:14:07.123 UTC Sat Jan 2 2027"]
    assert (await terminal.write("show mac address-table")).output == MAC_TABLE


@pytest.mark.parametrize("parts", ["jump", "jump jump", "socks", "socks-password"])
async def test_ssh_routes(each_ssh, ntm, lab, switch, parts):
    terminal = await ntm.open(await lab.ssh(switch), **await route_through(lab, parts.split()))
    await works(terminal)
    assert not any(
        secret in " ".join(ntm.home.processes().values()) + ntm.everything_kept() for secret in (BASTION, PROXY)
    )
    await terminal.close()
    await eventually(lambda: not ntm.home.programs())


@pytest.mark.parametrize("parts", ["jump", "socks", "socks-password jump"])
@pytest.mark.parametrize("protocol", ["telnet", "console"])
async def test_cleartext_routes(each_ssh, ntm, lab, protocol, parts):
    switch = Switch(asks_login=True)
    port = await (lab.telnetd if protocol == "telnet" else lab.tcp)(switch)
    terminal = await ntm.open(port, protocol=protocol, allow_telnet=True, **await route_through(lab, parts.split()))
    await works(terminal)
    await terminal.close()
    await eventually(lambda: not ntm.home.programs())


async def test_socks_then_bastion_then_an_ancient_server(each_ssh, ntm, lab, switch):
    port, route = await lab.ssh(switch, **ancient()), await route_through(lab, ["socks-password", "jump"])
    refusal = await ntm.try_open(port, **route)
    assert refusal.error == "algorithm_mismatch" and f"target 127.0.0.1:{port}" in refusal.text
    terminal = await ntm.open(port, **route, legacy_algorithms=re.search('legacy_algorithms="(.*)"', refusal.text)[1])
    assert terminal.opening.keys["warning"] == "weak_crypto"
    await works(terminal)


async def test_the_suggested_algorithms_work_at_once(each_ssh, ntm, lab, switch):
    port = await lab.ssh(switch, **ancient())
    refusal = await ntm.try_open(port)
    assert refusal.error == "algorithm_mismatch" and "offer: diffie-hellman-group1-sha1" in refusal.text
    names = re.search('legacy_algorithms="(.*)"', refusal.text)[1]
    assert names == "diffie-hellman-group1-sha1,ssh-rsa,3des-cbc"
    await ntm.open(port, legacy_algorithms=f"{names},blowfish-cbc,ssh-dss")
    assert "3des-cbc" in (await ntm.try_open(port, legacy_algorithms="3des-cbd")).text
    ntm.home.set_policy("defaults: {allow_legacy_algorithms: false}")
    assert (await ntm.try_open(port, legacy_algorithms=names)).error == "policy_denied"


def short_rsa_key():
    def prime_from(number):
        while any(pow(base, number - 1, number) != 1 for base in (2, 3, 5)):
            number += 2
        return number

    p, q, e = prime_from(3**242 + 2), prime_from(7 * 5**164 + 2), 65537
    d = pow(e, -1, (p - 1) * (q - 1))
    key = rsa.RSAPrivateNumbers(
        p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), rsa.RSAPublicNumbers(e, p * q)
    ).private_key()
    assert 768 <= key.key_size < 1024
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return asyncssh.import_private_key(pem)


@pytest.mark.parametrize("kind", ["dsa", "short-rsa"])
async def test_keys_that_need_an_older_ssh(each_ssh, ntm, lab, switch, kind, monkeypatch):
    monkeypatch.setattr(asyncssh.connection, "_rsa_size_allowed", lambda *_: True, raising=False)
    keys = (
        {"server_host_keys": [asyncssh.generate_private_key("ssh-dss")]}
        if kind == "dsa"
        else sha1_only(short_rsa_key())
    )
    port = await lab.ssh(switch, **keys)
    reply = await ntm.try_open(port, legacy_algorithms="all")
    if reply.is_error or kind == "short-rsa":  # OpenSSH 9 still has DSA
        assert reply.error == "algorithm_mismatch" and "legacy_ssh_binary" in reply.text
        assert ("DSA" if kind == "dsa" else "1024 bits") in reply.text
    ntm.home.set_policy("runtime: {legacy_ssh_binary: ssh1}")
    terminal = await ntm.open(port, legacy_algorithms="all", **await route_through(lab, ["jump"]))
    await works(terminal)
    programs = {text.split()[0] for text in ntm.home.processes().values() if " hop0 " in text and "Proxy" not in text}
    assert programs and not any("ssh1" in program for program in programs)
    await terminal.close()
    await eventually(lambda: not any("ssh1" in text for text in ntm.home.processes().values()))


async def test_an_imitating_bastion_gets_only_its_own_password(each_ssh, ntm, lab, switch):
    got = []

    class Imitator(asyncssh.SSHServer):
        def connection_made(self, connection):
            self.connection = connection

        def begin_auth(self, _):
            self.connection.send_auth_banner(f"{USER}@127.0.0.1's password: ")
            return True

        def kbdint_auth_supported(self):
            return True

        def get_kbdint_challenge(self, *_):
            return "", "", "", [(f"\r\n{USER}@127.0.0.1's password: ", False)]

        def validate_kbdint_response(self, _, responses):
            got.extend(responses)
            return True

        def connection_requested(self, *_):
            return True

    port, jump = await lab.ssh(switch), f"jump@127.0.0.1:{await lab.ssh(switch, server_factory=Imitator, **ancient())}"
    assert "jump_legacy_algorithms" in (await ntm.try_open(port, jump=jump, legacy_algorithms="all")).text
    await ntm.open(port, jump=jump, jump_password_entry="bastion/login", jump_legacy_algorithms="all")
    waiting = await ntm.open(port, jump=jump, jump_legacy_algorithms="all")
    assert waiting.opening.state == "secret" and waiting.opening.lines[-1].startswith("The jump host")
    assert (await waiting.secret("net/login")).error == "policy_denied"
    assert got == [BASTION]


async def test_each_failure_names_the_hop(each_ssh, ntm, lab, switch):
    port, dead = await lab.ssh(switch), free_port()
    route = await route_through(lab, ["socks-password", "jump"])
    proxy, jump = route["socks"].partition("@")[2], route["jump"].partition("@")[2]
    cases = [
        (port, {"host_key_policy": "accept_changed"}, "host_key_unknown", f"jump host {jump}"),
        (port, {"socks": f"me@127.0.0.1:{dead}"}, "connect_failed", f"to the proxy 127.0.0.1:{dead}"),
        (port, {"socks_password_entry": "net/wrong"}, "auth_failed", f"proxy {proxy}"),
        (port, {"jump": f"127.0.0.1:{dead}"}, "connect_failed", f"to the jump host 127.0.0.1:{dead}"),
        (port, {"jump_password_entry": "net/wrong"}, "auth_failed", f"jump host {jump}"),
        (dead, {}, "connect_failed", f"to the target 127.0.0.1:{dead} from the jump host {jump}"),
        (dead, {"protocol": "telnet", "allow_telnet": True}, "connect_failed", f"to the target 127.0.0.1:{dead} from"),
        (port, {"password_entry": "net/wrong"}, "auth_failed", f"target 127.0.0.1:{port}"),
    ]
    for target, change, code, culprit in cases:
        reply = await ntm.try_open(target, **route | change)
        assert (reply.error, culprit in reply.text) == (code, True), reply


async def test_each_hop_has_its_own_credentials(each_ssh, ntm, lab, switch):
    key = make_key(lab.folder / "hop key")
    ports = [await lab.sshd(key=key, password="other"), await lab.sshd(password=BASTION)]
    jump = ",".join(f"{USER}@127.0.0.1:{port}" for port in ports)
    await works(
        await ntm.open(
            await lab.ssh(switch), jump=jump, jump_key_file=f"{key},-", jump_password_entry="-,bastion/login"
        )
    )


async def test_a_nested_ssh_and_the_way_back(each_ssh, ntm, lab, switch):
    terminal = await ntm.open(await lab.sshd(password=BASTION), password_entry="bastion/login", secret_entries="net/*")
    options = "-o UserKnownHostsFile=/dev/null -F /dev/null"
    assert (await terminal.write(f"ssh {options} -p {await lab.ssh(switch)} {USER}@127.0.0.1")).state == "question"
    assert (await terminal.write("yes")).state == "secret"
    assert (await terminal.secret("net/login")).lines[-1] == "sw1#"
    await works(terminal)
    assert (await terminal.write("exit")).state == "prompt"
    assert (await terminal.write("echo back")).output == ["back"]
    assert PASSWORD not in ntm.everything_kept()


async def test_the_users_ssh_config(each_ssh, ntm, lab):
    key, canary, forwarded = make_key(ntm.home.path / ".ssh" / "lab"), lab.folder / "ran", free_port()
    target, bastion = await lab.sshd("AcceptEnv=*", key=key), await lab.sshd(key=key)
    (ntm.home.path / ".ssh" / "config").write_text(f"""
        Match exec "touch {canary}"
        Host core
          Port {target}
          ProxyJump gate
        Host gate
          Port {bastion}
        Host direct
          Port {target}
          ProxyCommand touch {canary}
        Host old
          Port {target}
          Ciphers +3des-cbc
        Host *
          HostName 127.0.0.1
          User {USER}
          IdentityFile ~/.ssh/lab
          PermitLocalCommand yes
          LocalCommand touch {canary}
          KnownHostsCommand /usr/bin/touch {canary}
          ControlMaster auto
          ControlPath {canary}
          LocalForward 127.0.0.1:{forwarded} 127.0.0.1:{target}
          RemoteCommand false
          SendEnv *
          EscapeChar ~
    """)
    login = {"username": None, "password_entry": None}
    terminal = await ntm.open(None, host="core", **login)
    assert terminal.id.startswith("core-") and f":{bastion}" in (await terminal.call("session_status")).text
    assert (await terminal.write('echo "[$NTM_TAG]"')).output == ["[]"]
    assert (await terminal.write("~.")).state == "prompt"
    assert (await ntm.open(None, host="direct", **login)).opening.keys["warning"] == "proxy_command_ignored"
    assert (await ntm.open(None, host="old", **login)).opening.keys["warning"] == "weak_crypto"
    assert not canary.exists() and not is_listening(forwarded)
    ntm.home.set_policy("defaults: {allow_legacy_algorithms: false}")
    assert (await ntm.try_open(None, host="old", **login)).error == "policy_denied"
    await ntm.open(None, host="core", **login)
    ntm.home.set_policy("hosts: {deny: [127.0.0.0/8]}")
    assert (await ntm.try_open(None, host="direct", **login)).error == "policy_denied"


async def test_hostile_names_start_nothing(ntm, lab):
    hosts = ["-8", "a$(x)", "-oProxyCommand=x", "a b", "a%h", "a;b", "a\nb", "[::1", "a:99999"]
    for protocol in ("ssh", "telnet"):
        for arguments in [{name: host} for host in hosts for name in ("host", "jump", "socks")] + [
            {"username": user} for user in ("a\nb", "-l", "a b", "$(x)", "a%h", "a'b")
        ]:
            reply = await ntm.try_open(1, protocol=protocol, allow_telnet=True, **arguments)
            assert reply.error == "invalid_argument", (arguments, reply)
    assert [path.name for path in ntm.home.runtime.glob("ntm/*/*")] == ["control.sock"]


async def test_a_config_value_that_cannot_be_taken_over_is_refused(ntm):
    (ntm.home.path / ".ssh" / "config").write_text('HostKeyAlias "two words"\n')
    reply = await ntm.try_open(1)
    assert reply.error == "invalid_argument" and "~/.ssh/config" in reply.text
