"""Resolves a request into a route, and has the policy judge every part of it."""

from typing import Literal

from ntm.arguments import split_list
from ntm.connect.address import Address, checked_host, checked_user, configured_user, parse_address
from ntm.connect.request import OpenRequest
from ntm.connect.route import PLAINTEXT, Hop, Route
from ntm.connect.ssh_planning import FINGERPRINT, plan_ssh
from ntm.connect.user_config import HostConfig, local_user, read_host_config
from ntm.credentials.entries import canonical_entry
from ntm.errors import NtmError
from ntm.policy import rules
from ntm.policy.settings import Policy

MAX_JUMPS = 8
_FROM_CONFIG = "ProxyJump in ~/.ssh/config"


def check_request(request: OpenRequest, policy: Policy) -> None:
    """What holds for all the hosts of a call."""
    if request.protocol in ("telnet", "console"):
        rules.check_opt_in(policy, "allow_telnet", request.allow_telnet, f"Cleartext {request.protocol}")
    if request.protocol == "serial":
        rules.check_opt_in(policy, "allow_serial", request.allow_serial, "A serial port")
        if request.jump or request.socks:
            raise NtmError("invalid_argument", "A serial port is local: leave out jump and socks.")
    if request.password:
        hint = " Better, use password_entry."
        rules.check_opt_in(policy, "allow_plaintext_password", request.allow_plaintext_password, "`password`", hint)
        if request.password_entry:
            raise NtmError("invalid_argument", "Give password_entry or password, not both.")
    if request.host_key_policy == "accept_changed":
        rules.check_allowed(policy, "allow_changed_host_key", "accept_changed")
    if request.host_key_fingerprint and not FINGERPRINT.fullmatch(request.host_key_fingerprint.strip()):
        raise NtmError("invalid_argument", "host_key_fingerprint is SHA256: and 43 characters, as ssh prints it.")
    if request.socks_password_entry and "@" not in (request.socks or ""):
        raise NtmError("invalid_argument", "socks_password_entry needs a user: socks=USER@HOST:PORT.")


async def plan_route(request: OpenRequest, host: str, policy: Policy) -> Route:
    route = await _Planner(request, policy).plan(host)
    route.name = host.removeprefix("ssh://").rpartition("@")[2]
    _check_route(route, policy)
    return route


async def judge_again(route: Route, policy: Policy) -> None:
    """Under another policy, whose rules may need addresses that the earlier one did not."""
    first = route.hops[0]
    if route.protocol != "serial" and not first.identity.addresses:
        first.identity = await rules.identify(policy, first.name, first.host, resolved_here=True)
    for hop in route.hops:
        if hop.ssh and hop.ssh.is_weak:
            rules.check_allowed(policy, "allow_legacy_algorithms", f"An old algorithm for {hop}")
    _check_route(route, policy)


def _check_route(route: Route, policy: Policy) -> None:
    if route.protocol == "serial" and not rules.allowed_serial_device(policy, route.target.host):
        raise NtmError("policy_denied", f"defaults.serial_devices does not cover {route.target.name}.")
    for hop in route.hops:
        if route.protocol != "serial":
            rules.check_host(policy, hop.identity, str(hop))
        if hop.password_entry:
            rules.check_secret(policy, hop.password_entry, hop.identity)


class _Planner:
    def __init__(self, request: OpenRequest, policy: Policy) -> None:
        self._request, self._policy = request, policy
        self._route = Route(request.protocol, [])

    async def plan(self, host: str) -> Route:
        request = self._request
        if request.protocol == "serial":
            self._route.hops.append(self._serial_port(host))
        else:
            await self._network_route(parse_address(host, "host"))
        target = self._route.target
        target.password_entry = PLAINTEXT if request.password else _entry(request.password_entry)
        if request.protocol in ("telnet", "console"):
            self._warn("cleartext")
        if request.password:
            self._warn("plaintext_password")
        return self._route

    def _serial_port(self, device: str) -> Hop:
        real = rules.allowed_serial_device(self._policy, device) if device.isprintable() else None
        if not real:
            raise NtmError(
                "policy_denied",
                f"{device[:200]!r} does not lead to one of defaults.serial_devices "
                f"({', '.join(self._policy.defaults.serial_devices)}). session_status lists the ports.",
            )
        return Hop(
            "target", device, real, 0, checked_user(self._request.username, "username"), rules.Identity((device, real))
        )

    async def _network_route(self, given: Address) -> None:
        request = self._request
        target = Address(
            given.host, given.port or request.port, given.user or checked_user(request.username, "username")
        )
        if request.socks:
            proxy = parse_address(request.socks.strip().removeprefix("socks5h://").removeprefix("socks5://"), "socks")
            hop = await self._add("proxy", proxy.host, proxy._replace(port=proxy.port or 1080))
            hop.password_entry = _entry(request.socks_password_entry)
        if request.protocol != "ssh":
            if request.protocol == "console" and not target.port:
                raise NtmError("invalid_argument", "protocol=console needs a port.")
            await self._add_jumps(await self._jumps(request.jump))
            await self._add("target", target.host, target._replace(port=target.port or 23))
            return
        config = await read_host_config(target)
        await self._add_jumps(
            await self._jumps(request.jump or config.proxy_jump(), "jump" if request.jump else _FROM_CONFIG)
        )
        await self._add_ssh("target", config, request.key_file)

    async def _jumps(self, listed: str | None, source: str = "jump", depth: int = 0) -> list[HostConfig]:
        addresses = _jump_addresses(listed, source)
        if depth + len(addresses) > MAX_JUMPS:
            raise NtmError("limit_exceeded", f"A route has at most {MAX_JUMPS} jump hosts. Does ProxyJump form a loop?")
        jumps = [await read_host_config(address) for address in addresses]
        # As in ssh, only the first hop's own ProxyJump counts. `Host *` may well name that hop itself.
        earlier = jumps[0].proxy_jump() if jumps else None
        if earlier and addresses[0].host not in [address.host for address in _jump_addresses(earlier, _FROM_CONFIG)]:
            jumps = await self._jumps(earlier, _FROM_CONFIG, depth + len(jumps)) + jumps
        return jumps

    async def _add_jumps(self, jumps: list[HostConfig]) -> None:
        request = self._request
        entries = _one_each(request.jump_password_entry, len(jumps), "jump_password_entry")
        key_files = _one_each(request.jump_key_file, len(jumps), "jump_key_file")
        for config, entry, key_file in zip(jumps, entries, key_files, strict=True):
            hop = await self._add_ssh("jump host", config, key_file)
            hop.password_entry = _entry(entry)

    async def _add(self, role: Literal["proxy", "jump host", "target"], name: str, address: Address) -> Hop:
        identity = await rules.identify(self._policy, name, address.host, resolved_here=not self._route.hops)
        hop = Hop(role, name, address.host, address.port or 22, address.user, identity)
        self._route.hops.append(hop)
        return hop

    async def _add_ssh(self, role: Literal["jump host", "target"], config: HostConfig, key_file: str | None) -> Hop:
        given = config.given
        source = f"~/.ssh/config, for {given.host}"
        host = checked_host(config.get("hostname") or given.host, source)
        user = given.user or configured_user(config.get("user") or local_user(), source)
        if config.get("proxycommand") and not self._route.hops:
            self._warn("proxy_command_ignored")
        hop = await self._add(role, given.host, Address(host, given.port or int(config.get("port") or 22), user))
        hop.passphrase_entry = _entry(self._request.key_passphrase_entry)
        hop.ssh = await plan_ssh(hop, config, key_file, self._request, self._policy)
        if hop.ssh.is_weak:
            self._warn("weak_crypto")
        return hop

    def _warn(self, code: str) -> None:
        if code not in self._route.warnings:
            self._route.warnings.append(code)


def _jump_addresses(listed: str | None, source: str) -> list[Address]:
    is_configured = source == _FROM_CONFIG
    return [parse_address(text, source, is_configured=is_configured) for text in split_list(listed) if text != "none"]


def _entry(reference: str | None) -> str | None:
    return canonical_entry(reference) if reference else None


def _one_each(listed: str | None, count: int, argument: str) -> list[str | None]:
    values = [None if item.strip() in ("", "-") else item.strip() for item in (listed or "").split(",")]
    if len(values) not in (1, count) or (listed and not count):
        raise NtmError(
            "invalid_argument",
            f"{argument} has {len(values)} value(s) for {count} jump host(s). Give one, or one for each.",
        )
    return values * count if len(values) == 1 else values
