"""Plain ssh and ntm on the same configs and servers. They must agree, or ntm must name the setting that it drops."""

import asyncio
import getpass
import hashlib
import os
import shutil
import socket
import subprocess
from typing import NamedTuple

import asyncssh

from ntm.demo.switch import PASSWORD, USER
from tests.support.client import Terminal, serving
from tests.support.lab import free_port, make_key, scripted
from tests.support.logins import letting_in

VAULT_USER = "ops@admin#corp.example@sw1"
ODD_USER = "Ann Lee%%sw1"
PERCENT_USER = "ops%sw1"
QUOTED_USER = "o'lab (noc)"


class Case(NamedTuple):
    config: str  # for the host sw1; `;` ends a line
    gets_in: bool = True  # with plain ssh
    server: str = "usual"
    call: dict[str, str] | None = None
    dropped: str = ""  # then ntm fails, and names this
    told: str = ""  # in ntm's failure


KEY, BY_PASSWORD = "IdentitiesOnly yes; IdentityFile ~/.ssh/good", {"password_entry": "net/login"}
ONLY = "IdentitiesOnly yes; IdentityFile"
CASES = [
    Case(KEY),
    # Variables
    Case(KEY + "; ControlPath ${XDG_RUNTIME_DIR}/ssh-%C; Host other; IdentityAgent ${SSH_AUTH_SOCK}"),
    Case("IdentityAgent ${GOOD_AGENT}"),
    Case("IdentityAgent $GOOD_AGENT"),
    Case(ONLY + " ${KEYS}/good"),
    # Tokens
    Case(f"{ONLY} ~/.ssh/%n"),
    Case(f"{ONLY} ~/.ssh/%k; HostKeyAlias alias"),
    Case(f"{ONLY} %d/.ssh/%l+%L+%i+%u+%h+%r+%%"),
    Case(f"{ONLY} ~/.ssh/%C"),
    Case(f"{ONLY} ~/.ssh/no-%n", gets_in=False, told=".ssh/no-sw1"),
    # Methods, with seven wrong keys in the agent
    Case("", gets_in=False, told="Too many authentication failures"),
    Case("PubkeyAuthentication no", server="password"),
    Case("PreferredAuthentications password", server="password"),
    Case("PasswordAuthentication no", gets_in=False, server="password", call=BY_PASSWORD, told="PasswordAuth"),
    Case(f"{KEY}; PubkeyAuthentication no", gets_in=False, told="PubkeyAuthentication"),
    Case(f"{KEY}; PubkeyAcceptedAlgorithms -ssh-ed25519", gets_in=False),
    Case(f"{KEY}; Compression yes; IPQoS none; RekeyLimit 1G 1h; TCPKeepAlive no; BindAddress 127.0.0.1"),
    Case(f"IgnoreUnknown UseKeychain; UseKeychain yes; {KEY}"),
    # A host with two keys, and the one that ssh likes less on record
    Case(KEY, server="two_keys"),
    Case(f"{KEY}; HostKeyAlgorithms +ssh-rsa", server="two_keys"),
    Case(f"{KEY}; HostKeyAlgorithms -ecdsa*", server="two_keys"),
    Case(KEY, server="two_keys", call={"legacy_algorithms": "all"}),
    Case(f"{KEY}; HostKeyAlgorithms -ecdsa*", server="two_keys", call={"legacy_algorithms": "all"}),
    Case(KEY, server="two_keys", call={"host_key_policy": "accept_changed"}),
    Case(f"{KEY}; HostKeyAlgorithms ssh-ed25519", gets_in=False, server="two_keys"),
    Case(f"{KEY}; RequiredRSASize 4096", gets_in=False, server="two_keys", told="RequiredRSASize"),
    # Records
    Case(f'{KEY}; HostKeyAlias elsewhere; UserKnownHostsFile /dev/null "~/.ssh/more hosts"'),
    Case(f"{KEY}; RevokedHostKeys {{ssh}}/host.pub", gets_in=False, told="revoked"),
    # Users and routes
    Case(f"User {VAULT_USER}", server="vault", call=BY_PASSWORD),
    Case(f"User {VAULT_USER}", server="vault", call=BY_PASSWORD | {"host": f"{VAULT_USER}@sw1"}),
    Case(f'User "{ODD_USER}"', server="vault", call=BY_PASSWORD),
    Case(f'User "{QUOTED_USER}"', server="vault", call=BY_PASSWORD),
    Case(f"ProxyJump vault,vault; {KEY}", call={"jump_password_entry": "net/login"}),
    Case(f"ProxyJump odd; {KEY}", call={"jump_password_entry": "net/login"}),
    Case(f"ProxyJump {PERCENT_USER.replace('%', '%%')}@vault; {KEY}", call={"jump_password_entry": "net/login"}),
    Case("Include ~/.ssh/included"),
    Case(f"Match final originalhost sw1; {KEY}"),
    # What ntm drops, since it would run a command or set the host key policy aside
    Case(f'Match exec "true"; {KEY}', dropped="Match exec"),
    Case(f"{KEY}; ProxyCommand socat - TCP:127.0.0.1:{{usual}}", server="closed", dropped="ProxyCommand"),
    Case(f"{KEY}; HostKeyAlias new; StrictHostKeyChecking no; UserKnownHostsFile /dev/null", dropped="StrictHostKey"),
    Case(f'{KEY}; HostKeyAlias elsewhere; KnownHostsCommand /bin/cat "${{KEYS}}/more hosts"', dropped="KnownHostsCom"),
]


class Site:
    """A user's files and agents, and the servers that they lead to."""

    def __init__(self, home, lab):
        self.home, self.lab, self.ssh = home, lab, home.path / ".ssh"

    async def build(self):
        home, lab, ssh = self.home, self.lab, self.ssh
        good, host_key = make_key(ssh / "good"), make_key(ssh / "host")
        rsa = asyncssh.generate_private_key("ssh-rsa")
        (ssh / "rsa").touch(0o600)
        rsa.write_private_key(ssh / "rsa")

        def sshd(*options):
            return lab.sshd("KexAlgorithms=curve25519-sha256", *options, key=good, host_key=host_key)

        users = [
            VAULT_USER,
            PERCENT_USER,
            QUOTED_USER,
            ODD_USER,
            ODD_USER.replace("%%", "%"),
        ]  # from 10.0 on, ssh expands tokens in User
        self.ports = {
            "usual": await sshd("PasswordAuthentication=no", "KbdInteractiveAuthentication=no"),
            "password": await sshd("KbdInteractiveAuthentication=no"),
            "two_keys": await sshd(f"HostKey={ssh / 'rsa'}"),
            "vault": await lab.ssh(
                scripted(b"sw1#", "\r", b""), server_factory=letting_in(users), server_host_keys=[host_key]
            ),
            "closed": free_port(),
        }
        public = (ssh / "host.pub").read_text()
        names = ",".join(f"[127.0.0.1]:{port}" for name, port in self.ports.items() if name != "two_keys")
        records = f"{names},alias {public}[127.0.0.1]:{self.ports['two_keys']} {rsa.export_public_key().decode()}"
        (ssh / "known_hosts").write_text(records)
        (ssh / "more hosts").write_text(f"elsewhere {public}")
        (ssh / "included").write_text(KEY.replace("; ", "\n"))
        (ssh / "included").chmod(0o600)

        machine, me = socket.gethostname(), getpass.getuser()
        tokens = "+".join([machine, machine.partition(".")[0], str(os.getuid()), me, "127.0.0.1", USER, "%"])
        connection = hashlib.sha1(f"{machine}127.0.0.1{self.ports['usual']}{USER}".encode()).hexdigest()
        for name in ("sw1", "alias", tokens, connection):
            shutil.copy(good, ssh / name)

        # ssh takes the home from the password file.
        (lab.folder / "passwd").write_text(f"{me}:x:{os.getuid()}:{os.getgid()}::{home.path}:/bin/sh\n")
        home.add_program("askpass", f'case "$1" in *assword*) echo {PASSWORD};; *) echo no;; esac')
        home.environment |= {
            "LD_PRELOAD": "libnss_wrapper.so",
            "NSS_WRAPPER_PASSWD": str(lab.folder / "passwd"),
            "NSS_WRAPPER_GROUP": "/etc/group",
            "SSH_AUTH_SOCK": await lab.agent(*(make_key(lab.folder / f"wrong{number}") for number in range(7))),
            "GOOD_AGENT": await lab.agent(good),
            "KEYS": str(ssh),
        }

    def configure(self, case):
        lines = (
            case.config.replace("{usual}", str(self.ports["usual"])).replace("{ssh}", str(self.ssh)).replace("; ", "\n")
        )
        (self.ssh / "config").write_text(
            f'Host odd\nPort {self.ports["vault"]}\nUser "{QUOTED_USER}"\n'
            f"Host vault\nPort {self.ports['vault']}\nUser {VAULT_USER}\nHost sw1\nPort {self.ports[case.server]}\n"
            f"{lines}\nHost *\nHostName 127.0.0.1\nUser {USER}\nUpdateHostKeys no\n"
        )

    async def plain_ssh(self):
        """Its log, if it fails."""
        environment = self.home.environment | {"SSH_ASKPASS": "askpass", "SSH_ASKPASS_REQUIRE": "force"}
        argv = ["ssh", "-F", str(self.ssh / "config"), "-oLogLevel=VERBOSE", "sw1", "true"]
        ran = await asyncio.to_thread(subprocess.run, argv, input=b"\r", env=environment, capture_output=True)
        return ran.stderr.decode() if ran.returncode else None


async def ntm_failure(ntm, case):
    call = {"host": "sw1", **(case.call or {})}
    reply = await ntm.call("open_session", **call)
    if reply.is_error:
        return reply.text
    terminal = Terminal(ntm, reply)
    if reply.state == "secret":  # ssh has chosen the method, with no password named to lead it there
        reply = await terminal.write(PASSWORD, allow_plaintext_password=True)
    await terminal.close()
    return None if reply.state == "prompt" and "host_key_changed" not in reply.text else reply.text


async def test_ntm_gets_in_where_plain_ssh_does(each_ssh, home, lab):
    site, faults = Site(home, lab), []
    await site.build()
    async with serving(home) as ntm:
        for case in CASES:
            site.configure(case)
            plain, failure = await asyncio.gather(site.plain_ssh(), ntm_failure(ntm, case))
            if (plain is None) != case.gets_in:
                faults.append(f"plain ssh, {case}: {plain}")
            if (failure is None) != (case.gets_in and not case.dropped):
                faults.append(f"ntm, {case}: {failure}")
            elif (case.dropped or case.told) not in (failure or ""):
                faults.append(f"ntm's words, {case}: {failure}")
    assert not faults, "\n\n".join(faults)
    assert not (home.state / "known_hosts").exists()
