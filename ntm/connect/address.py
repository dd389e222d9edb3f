"""Parses [user@]host[:port]. A host that passes is safe anywhere, and a user in an argument or a quoted word."""

import ipaddress
import re
from typing import NamedTuple

from ntm.errors import NtmError

_NAME = re.compile(r"\w[\w.-]{0,252}", re.ASCII)
_USER = re.compile(r"\w[\w.@#+:\\/=!~^*$-]{0,254}(?<!\\)")
_PARTS = re.compile(r"(?:(?P<user>.*)@)?(?:\[(?P<v6>[^\]]*)\]|(?P<host>[^:]*))(?::(?P<port>\d{1,5}))?", re.DOTALL)


class Address(NamedTuple):
    host: str
    port: int | None = None
    user: str | None = None


def parse_address(text: str, argument: str, *, is_configured: bool = False) -> Address:
    text = text.removeprefix("ssh://")
    if parts := _PARTS.fullmatch(text):
        user, host, port = parts["user"], parts["v6"] or parts["host"] or "", parts["port"] and int(parts["port"])
    else:
        user, _, host = text.rpartition("@")
        user, port = user or None, None
    if port is not None and not 0 < int(port) < 65536:
        raise NtmError("invalid_argument", f"{argument}: a port is 1 to 65535.")
    user = configured_user(user, argument) if user and is_configured else checked_user(user, argument)
    return Address(checked_host(host, argument), int(port) if port else None, user)


def checked_host(host: str, argument: str) -> str:
    address, _, zone = host.partition("%")
    try:
        if _NAME.fullmatch(host) or (ipaddress.IPv6Address(address) and _NAME.fullmatch(zone or "none")):
            return host
    except ValueError:
        pass
    raise NtmError(
        "invalid_argument",
        f"{argument}: expected a name or an address, as [user@]host[:port]. A name holds letters, digits, dots, "
        'hyphens and underscores, and does not start with a hyphen. A serial device needs protocol="serial".',
    )


def checked_user(user: str | None, argument: str) -> str | None:
    if user is not None and not _USER.fullmatch(user):
        raise NtmError(
            "invalid_argument",
            f"{argument}: a user name holds letters, digits and . _ - + @ # : = / \\ ! ~ ^ * $, and starts with a "
            "letter or digit. For ssh, the operator can set any other as User in ~/.ssh/config.",
        )
    return user


def configured_user(user: str, source: str) -> str:
    """The operator's own choice, which may also hold a blank, a quote or a %."""
    if not user.isprintable() or user.startswith("-"):
        raise NtmError(
            "invalid_argument", f"{source}: User starts with a hyphen or holds a control character. Mend it."
        )
    return user
