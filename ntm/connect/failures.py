"""Explains why a client ended before the session opened.

Each hop has a log of its own that banners cannot reach, so no hop can put the blame on another.
"""

import re

from ntm import programs
from ntm.connect import algorithms, host_keys
from ntm.connect.route import Hop, Route, SshSettings
from ntm.errors import NtmError

_NO_MATCH = re.compile(r"^Unable to negotiate.*no matching ([\w ]+) found\. Their offer: ?(\S*)", re.MULTILINE)
_ONWARD_FAILURE = re.compile(r"^channel \d+: open failed: (.*)", re.MULTILINE)
_REVOKED = re.compile(r"REVOKED HOST KEY|^Host key .* revoked by file", re.MULTILINE)
_ROUTINE = re.compile(
    r"(?:Authenticated (?:to|using)|Transferred:|Bytes per second|OpenSSH_|Warning: Permanently|Killed by signal|\+)"
)
_PROPOSAL = re.compile(r"^debug2: (?:KEX algorithms|host key algorithms|ciphers ctos|MACs ctos): (\S+)", re.MULTILINE)
_SHA1_IS_OFF = (
    "This system's crypto policy probably forbids SHA-1 signatures, whatever ssh is told. If the user accepts weak "
    "cryptography, ask the operator to allow them (RHEL 9: sudo update-crypto-policies --set DEFAULT:SHA1), then retry."
)
_LIBCRYPTO = re.compile(r"^(?:ssh_dispatch_run_fatal|sign_and_send_pubkey): .*error in libcrypto", re.MULTILINE)
_ADVICE = {
    "refused": "Nothing listens on that port: check the port and the protocol.",
    "resolve|not known": "Check the name, or give an address.",
    "timed out|unreachable|no route": "Check the address, and whether it needs jump or socks.",
    "prohibited": "That jump host does not allow forwarding: open a session on it and type ssh there.",
    "reset|closed": "The device may be out of lines, filter this address, or speak another protocol.",
}


def has_passed(log: str) -> bool:
    """Whether this hop's login succeeded. The helpers mark progress with a plus."""
    return bool(re.search(r"^(?:Authenticated to |\+connected)", log, re.MULTILINE))


def complaints(log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip() and not _ROUTINE.match(line)]
    return " ".join(lines[-3:])[-600:]


def stalled_hop(route: Route, logs: list[str]) -> Hop:
    """The first that has not let ntm in."""
    return next((hop for hop, log in zip(route.hops, logs, strict=True) if not _has_done_its_part(log)), route.target)


def failed_hop(route: Route, logs: list[str]) -> Hop:
    """Once the client has ended by itself. A hop with no log was never started."""
    started = (hop for hop, log in zip(route.hops, logs, strict=True) if log and not _has_done_its_part(log))
    onward = (hop for hop, log in zip(route.hops[1:], logs, strict=False) if _ONWARD_FAILURE.search(log))
    return next(onward, None) or next(started, route.target)


def _has_done_its_part(log: str) -> bool:
    return has_passed(log) or bool(_ONWARD_FAILURE.search(log))


async def explain(route: Route, logs: list[str], terminal_text: str) -> NtmError:
    if route.protocol == "serial":
        return _serial_failure(route.target, terminal_text)
    hop = failed_hop(route, logs)
    index = route.hops.index(hop)
    if index and (onward := _ONWARD_FAILURE.search(logs[index - 1])):
        return _unreachable(f"{hop} from {route.hops[index - 1]}", onward[1])
    log = logs[index]
    if hop.ssh and (error := await _ssh_failure(route, hop, hop.ssh, log)):
        return error
    if "+auth_failed" in log:
        return refused_login(hop, complaints(log))
    return _unreachable(str(hop), complaints(log) or terminal_text.strip()[-400:])


def refused_login(hop: Hop, detail: str = "") -> NtmError:
    user = f" of {hop.user}" if hop.user else ""
    key = f" or {hop.argument('key_file')}" if hop.ssh else ""
    return NtmError(
        "auth_failed",
        f"The login{user} was refused by {hop}. {detail}".rstrip()
        + f"\nIt was tried once; more may lock the account. Check the user and {hop.argument('password_entry')}{key}.",
    )


async def _ssh_failure(route: Route, hop: Hop, ssh: SshSettings, log: str) -> NtmError | None:
    if _REVOKED.search(log):
        return NtmError("host_key_changed", f"The key of {hop} is marked as revoked. Ask the operator to replace it.")
    if "REMOTE HOST IDENTIFICATION HAS CHANGED" in log:
        found = host_keys.FINGERPRINT.search(log)
        return host_keys.changed_key(hop, found[0] if found else "unknown")
    if mismatch := _NO_MATCH.search(log):
        return await _mismatch(route, hop, ssh, mismatch[1], mismatch[2][:2000])
    if "Invalid key length" in log and "Load key" not in log:
        if least := ssh.options.get("RequiredRSASize"):
            return NtmError(
                "algorithm_mismatch",
                f"The RSA host key of {hop} is shorter than RequiredRSASize in ~/.ssh/config ({least} bits). Ask the "
                "operator to lower that for this host.",
            )
        return _needs_older_ssh(hop, f"The RSA host key of {hop} is shorter than 1024 bits.")
    if refusal := _LIBCRYPTO.search(log):
        return NtmError("algorithm_mismatch", f"ssh cannot use a signature with {hop}: {refusal[0]}\n{_SHA1_IS_OFF}")
    if re.search(r"Permission denied \(|Too many authentication failures", log):
        return refused_login(hop, complaints(log))
    return None


async def _mismatch(route: Route, hop: Hop, ssh: SshSettings, kind: str, offer: str) -> NtmError:
    support = await algorithms.support_of(ssh.program)
    problem = f"No {kind} is shared with {hop}. Its offer: {offer}"
    if not any(map(support.has, offer.split(","))):
        dsa = " That is a DSA key, which this ssh no longer has." if "ssh-dss" in offer else ""
        return _needs_older_ssh(hop, f"{problem}.{dsa}")
    # ssh names only the first kind that failed, so a list made from that alone would fail again.
    names = await _needed_names(hop, ssh, support) if len(route.hops) == 1 else None
    return NtmError(
        "algorithm_mismatch",
        f"{problem}\nIf the user accepts weak cryptography, call open_session again with "
        f'{hop.argument("legacy_algorithms")}="{",".join(names or ["all"])}".',
    )


async def _needed_names(hop: Hop, ssh: SshSettings, support: algorithms.Support) -> list[str] | None:
    """Reads the peer's whole proposal, in a key exchange that is bound to fail before any login."""
    argv = [ssh.program, "-vv", "-F", "/dev/null", "-oBatchMode=yes", "-oConnectTimeout=3", "-oServerAliveInterval=1"]
    argv += ["-oUserKnownHostsFile=/dev/null", "-oGlobalKnownHostsFile=/dev/null", "-p", str(hop.port), "--", hop.host]
    debug = (await programs.run(argv, programs.minimal_environment())).stderr
    proposal = _PROPOSAL.findall(debug.partition("peer server KEXINIT proposal")[2])
    names = []
    for option, offered in zip(algorithms.OPTIONS, (text.split(",") for text in proposal), strict=False):
        if not set(offered) & set(support.default[option]):
            names.append(next((name for name in support.extra(option) if name in offered), "all"))
    return names if "all" not in names and not set(names) <= set(ssh.legacy_names) else None


def _needs_older_ssh(hop: Hop, problem: str) -> NtmError:
    if hop.role != "target":
        return NtmError("algorithm_mismatch", f"{problem}\nOnly an older ssh can talk to it, and hops never use one.")
    return NtmError(
        "algorithm_mismatch",
        f"{problem}\nOnly an older ssh can talk to it. Ask the operator for one, with runtime.legacy_ssh_binary: ssh1 "
        f'in policy.yml, then call open_session with legacy_algorithms="all". {programs.how_to_get_older_ssh()}',
    )


def _unreachable(who: str, reason: str) -> NtmError:
    advice = next((text for pattern, text in _ADVICE.items() if re.search(pattern, reason, re.IGNORECASE)), "")
    return NtmError("connect_failed", f"Cannot connect to {who}: {reason or 'the connection ended'}\n{advice}".rstrip())


def _serial_failure(port: Hop, text: str) -> NtmError:
    reason = next((line.strip() for line in text.splitlines() if "FATAL" in line), text.strip()[-300:])
    remedies = {
        "cannot lock": "The port is busy: close the session or program that holds it.",
        "No such file": "Is the adapter plugged in? session_status lists the ports.",
        "Permission denied": "Ask the operator to add this user to the port's group (dialout).",
    }
    remedy = next((remedy for sign, remedy in remedies.items() if sign in reason), "Check the device and its settings.")
    return NtmError("connect_failed", f"Cannot open {port.name}: {reason}\n{remedy}")
