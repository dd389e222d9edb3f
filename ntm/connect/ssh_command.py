"""Builds the ssh command for a hop. Each hop is an ssh of its own, with its own options and log."""

import re
import shlex
import sys
from pathlib import Path

from ntm import paths
from ntm.connect import config_keywords
from ntm.connect.route import Hop, Route, SshSettings
from ntm.errors import NtmError
from ntm.policy.settings import Runtime

# Not every ssh has all of these, and the older one that serves old devices has few.
_MAY_BE_UNKNOWN = ["LogVerbose", "ObscureKeystrokeTiming", "UseKeychain", "WarnWeakCrypto"]
_MAY_BE_UNKNOWN += [*config_keywords.COPIED, *config_keywords.LIBRARIES]
_BY_KEY = ["gssapi-keyex", "gssapi-with-mic", "hostbased", "publickey"]  # ssh passes over those that are off
_BY_PASSWORD = ["keyboard-interactive", "password"]
_REFUSED_IN_ARGUMENTS = re.compile(r"""['`";&<>|(){}]|\s-|\\$""")  # in a user's name, from 9.6 on
# None of the user's files is read, so whatever is not listed has ssh's default: no forwarding, no
# multiplexing, no local command and no variables sent.
_FIXED = {
    "IgnoreUnknown": ",".join(_MAY_BE_UNKNOWN),
    "EscapeChar": "none",
    "ObscureKeystrokeTiming": "no",  # it adds 20 ms to each command
    "WarnWeakCrypto": "no",
    "StrictHostKeyChecking": "ask",  # the question reaches ntm with the fingerprint, and ntm decides
    "UpdateHostKeys": "no",
    "CheckHostIP": "no",
    # Some gear never answers keepalives, so ssh only logs its packets, and ntm judges the link by them.
    "ServerAliveCountMax": "1000000000",
    "LogVerbose": "packet.c:ssh_packet_read_poll2*,packet.c:ssh_packet_send2_wrapped*",
}


def log_pipe(scratch: Path, index: int) -> Path:
    return scratch / f"{index}.pipe"


def new_keys_file(scratch: Path, index: int) -> Path:
    return scratch / f"{index}.keys"


def python_wrapper(name: str) -> list[str]:
    return [sys.executable, "-E", str(paths.wrapper(name))]


class SshCommands:
    def __init__(self, route: Route, runtime: Runtime, scratch: Path) -> None:
        self._hops, self._runtime, self._scratch = route.hops, runtime, scratch
        self._config, self._target_config = scratch / "hops.conf", scratch / "target.conf"

    def write_hop_config(self) -> None:
        """For the jump hosts, and for a target whose user ssh takes only from a file."""
        blocks = [
            f"Host hop{index}\n" + _as_lines([*self._options(index, hop, hop.ssh), *_user_setting(hop)])
            for index, hop in enumerate(self._hops[:-1])
            if hop.ssh
        ]
        if blocks:
            _write(self._config, f"IgnoreUnknown {_FIXED['IgnoreUnknown']}\n" + "".join(blocks))
        if setting := _user_setting(self._hops[-1]):
            _write(self._target_config, _as_lines(setting))

    def target(self) -> list[str]:
        index, hop = len(self._hops) - 1, self._hops[-1]
        assert hop.ssh
        options = [word for name, value in self._options(index, hop, hop.ssh) for word in ("-o", f"{name}={value}")]
        logging = ["-E", str(log_pipe(self._scratch, index)), "-o", "LogLevel=VERBOSE"]
        config = str(self._target_config) if _user_setting(hop) else "/dev/null"
        argv = [hop.ssh.program, "-F", config, "-tt", *logging, *options, *_user_arguments(hop), "--", hop.host]
        # Before 8.4, ssh turns to askpass only if it has no terminal to ask on.
        return [*python_wrapper("without_tty.py"), *argv] if hop.ssh.is_legacy_program else argv

    def forwarder(self, index: int, log: Path, level: str = "VERBOSE") -> list[str]:
        """The command whose stdin and stdout lead through a jump host to the hop after it."""
        hop, following = self._hops[index], self._hops[index + 1]
        assert hop.ssh
        options = ["-F", str(self._config), "-E", str(log), "-o", f"LogLevel={level}", *_user_arguments(hop)]
        forward = ["-W", f"[{following.host}]:{following.port}"]
        return ["env", f"NTM_HOP={index}", hop.ssh.program, *options, *forward, f"hop{index}"]

    def socks_arguments(self) -> list[str]:
        proxy, following = self._hops[:2]
        log = str(log_pipe(self._scratch, 0))
        return [log, proxy.host, str(proxy.port), proxy.user or "", following.host, str(following.port)]

    def _options(self, index: int, hop: Hop, ssh: SshSettings) -> list[tuple[str, str]]:
        known = [] if ssh.ignores_known_keys else [str(self._runtime.known_hosts_file), *ssh.known_hosts]
        # A named password goes first: each key that an old device refuses counts as a failed attempt.
        is_password_first = hop.password_entry is not None and not ssh.key_is_named
        methods = _BY_PASSWORD + _BY_KEY if is_password_first else _BY_KEY + _BY_PASSWORD
        options = {
            **_FIXED,
            "ServerAliveInterval": str(self._runtime.keepalive_interval),
            "PreferredAuthentications": ",".join(methods),
            **ssh.options,
            "HostName": hop.host.replace("%", "%%"),
            "Port": str(hop.port),
            "IdentityAgent": quoted(ssh.agent) if ssh.agent else "none",
            "UserKnownHostsFile": quoted(str(new_keys_file(self._scratch, index))),
            "GlobalKnownHostsFile": " ".join(quoted(path, expands=False) for path in known or ["/dev/null"]),
            **({"IdentitiesOnly": "yes"} if ssh.key_is_named else {}),
            **self._proxy_options(index),
        }
        keys = [("IdentityFile", quoted(path)) for path in ssh.key_files or [str(self._scratch / "no-key")]]
        return [*options.items(), *keys, *(("CertificateFile", quoted(path)) for path in ssh.certificates)]

    def _proxy_options(self, index: int) -> dict[str, str]:
        # This is what ProxyJump expands to. Spelled out, it can give each hop its own program, log and
        # number, which is how ntm knows who asks and who failed.
        if index == 0:
            return {}
        if self._hops[index - 1].ssh:
            return {"ProxyCommand": _shell_words(self.forwarder(index - 1, log_pipe(self._scratch, index - 1)))}
        command = [*python_wrapper("socks_connect.py"), *self.socks_arguments()]
        return {"ProxyCommand": _shell_words(command), "ProxyUseFdpass": "yes"}


def _user_setting(hop: Hop) -> list[tuple[str, str]]:
    """Only where it must be, since versions of ssh differ in what they expand in a file."""
    if not _REFUSED_IN_ARGUMENTS.search(user := hop.user or ""):
        return []
    return [("User", '"' + re.sub(r'["\\]', r"\\\g<0>", user) + '"')]


def _user_arguments(hop: Hop) -> list[str]:
    return [] if _user_setting(hop) else ["-l", hop.user or ""]


def _as_lines(settings: list[tuple[str, str]]) -> str:
    return "".join(f"  {name} {value}\n" for name, value in settings)


def _write(path: Path, text: str) -> None:
    with open(paths.open_private(path), "w") as file:
        file.write(text)


def _shell_words(argv: list[str]) -> str:
    return shlex.join(argv).replace("%", "%%")


def quoted(path: str, *, expands: bool = True) -> str:
    if not path.isprintable() or any(part in path for part in ('"', "\\", "${")):
        raise NtmError("invalid_argument", f'ssh cannot be given the path {path!r}. Rename it without ", \\ and ${{.')
    return f'"{path.replace("%", "%%") if expands else path}"'
