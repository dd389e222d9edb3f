"""Judges hosts, secrets, serial devices and opt-ins by the policy."""

import asyncio
import contextlib
import ipaddress
import os.path
import re
import socket
from dataclasses import dataclass
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address

from ntm import caller
from ntm.errors import NtmError
from ntm.policy.settings import Policy

Address = IPv4Address | IPv6Address
_ADDRESS_GLOB = re.compile(r"\d+\.[\d.]*\*[\d.*]*")
_ASK = "Only the operator can change that, in policy.yml."


@dataclass(frozen=True)
class Identity:
    """A host as the rules see it: its names (as given, and as the ssh config resolves it) and addresses."""

    names: tuple[str, ...]
    addresses: tuple[Address, ...] = ()

    def matches(self, rules: list[str], *, every_address: bool) -> bool:
        # Allowing 10.0.0.* must not let in the name 10.0.0.1.example.net.
        globs = [rule for rule in rules if not (every_address and _ADDRESS_GLOB.fullmatch(rule))]
        if any(fnmatchcase(name.lower().rstrip("."), glob) for name in self.names for glob in globs):
            return True
        covered = [any(_covers(rule, address) for rule in rules) for address in self.addresses]
        return bool(covered) and all(covered) if every_address else any(covered)


async def identify(policy: Policy, given: str, resolved: str, *, resolved_here: bool) -> Identity:
    """A name that a proxy or a hop resolves is not looked up here, where it may mean something else."""
    names = (given, resolved)
    if address := _literal_address(resolved):
        return Identity(names, (address,))
    rules = [*policy.hosts.allow, *policy.hosts.deny, *(rule for rules in policy.secrets.values() for rule in rules)]
    if not (resolved_here and any(rule[0].isdigit() or ":" in rule for rule in rules)):
        return Identity(names)
    try:
        found = await asyncio.get_running_loop().getaddrinfo(resolved, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise NtmError(
            "connect_failed", f"The name {resolved} does not resolve. Check it, or give an address."
        ) from None
    return Identity(names, tuple(filter(None, (_literal_address(str(entry[4][0])) for entry in found))))


def check_host(policy: Policy, host: Identity, role: str) -> None:
    if host.matches(policy.hosts.deny, every_address=False):
        raise NtmError("policy_denied", f"hosts.deny covers {role}. {_ASK}")
    if not host.matches(policy.hosts.allow, every_address=True):
        raise NtmError("policy_denied", f"hosts.allow does not cover {role}. {_ASK}")


def check_secret(policy: Policy, entry: str, host: Identity) -> None:
    """The most specific glob that matches the entry decides, so a catch-all cannot widen a narrow rule."""
    globs = [glob for glob in policy.secrets if fnmatchcase(entry, glob)]
    chosen = max(globs, key=lambda glob: (len(glob.replace("*", "")), "*" not in glob), default=None)
    if chosen is None or not host.matches(policy.secrets[chosen], every_address=True):
        raise NtmError("policy_denied", f"The `secrets` rules do not let {entry} go to {host.names[0]}. {_ASK}")


def check_allowed(policy: Policy, setting: str, what: str) -> None:
    if not getattr(policy.defaults, setting):
        raise NtmError("policy_denied", f"{what} is forbidden by defaults.{setting}: false. {_ASK}")


def check_opt_in(policy: Policy, setting: str, given: bool, what: str, alternative: str = "") -> None:
    check_allowed(policy, setting, what)
    if not given:
        raise NtmError("policy_denied", f"{what} needs {setting}=true in the call.{alternative}")


def allowed_serial_device(policy: Policy, device: str) -> str | None:
    """The device's real path, if the policy lists it. A link could lead to somebody's terminal."""
    real = os.path.realpath(caller.folder() / device)
    return real if any(fnmatchcase(real, glob) for glob in policy.defaults.serial_devices) else None


def _literal_address(host: str) -> Address | None:
    host = host.rstrip(".").partition("%")[0]
    with contextlib.suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))  # also 10.1 and 0x0a000001, which the clients accept
    with contextlib.suppress(ValueError):
        address = IPv6Address(host)
        return address.ipv4_mapped or address
    return None


def _covers(rule: str, address: Address) -> bool:
    try:
        return address in ipaddress.ip_network(rule)
    except ValueError:
        return fnmatchcase(str(address), rule)
