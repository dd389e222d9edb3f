"""Adds old SSH algorithms by name, as far as one ssh program has them."""

import asyncio
import os
from collections.abc import Iterable
from dataclasses import dataclass

from ntm import programs
from ntm.errors import NtmError
from ntm.yaml_file import nearest

HOST_KEYS = "HostKeyAlgorithms"
_QUERIES = {"KexAlgorithms": "kex", HOST_KEYS: "key", "Ciphers": "cipher", "MACs": "mac"}
OPTIONS = tuple(_QUERIES)
# Known names that a newer ssh may lack. They are passed over, since one unknown name fails a whole list.
_REMOVED = ("ssh-dss", "blowfish", "cast128", "arcfour", "rijndael", "hmac-ripemd160", "des-cbc")
_WEAK_FIRST = ("group1-", "ssh-dss", "3des", "blowfish", "cast128", "arcfour", "md5")


@dataclass(frozen=True)
class Support:
    """By option: what an ssh program has, and what it offers unasked."""

    known: dict[str, list[str]]
    default: dict[str, list[str]]
    settings: dict[str, str]  # all its defaults, as `ssh -G` prints them

    def has(self, name: str) -> bool:
        return any(name in names for names in self.known.values())

    def extra(self, option: str) -> list[str]:
        """Those that are off by default, the weakest last."""
        names = [name for name in self.known[option] if name not in self.default[option] and _is_plain(name)]
        return sorted(names, key=lambda name: any(part in name for part in _WEAK_FIRST))

    def offers(self, names: list[str], configured: dict[str, list[str]]) -> dict[str, list[str]]:
        """The lists that differ from the defaults, given the call's names and the user's ssh config."""
        offers = {}
        for option in OPTIONS:
            listed = [name for name in configured.get(option, self.default[option]) if name in self.known[option]]
            wanted = self.extra(option) if "all" in names else [name for name in names if name in self.known[option]]
            if not set(wanted) <= set(listed) or option in configured:
                offers[option] = list(dict.fromkeys(listed + wanted))
        return offers

    def as_change(self, option: str, names: list[str]) -> str | None:
        """The list in ssh's + or - form, if it is the default with names added or taken away."""
        default = self.default[option]
        added, removed = names[len(default) :], [name for name in default if name not in names]
        if added and names == default + added:
            return "+" + ",".join(added)
        if removed and names == [name for name in default if name in names]:
            return "-" + ",".join(removed)
        return None

    def legacy_in(self, offers: dict[str, list[str]]) -> list[str]:
        return [name for option, names in offers.items() for name in names if name in self.extra(option)]


def _is_plain(name: str) -> bool:
    return not (name.startswith(("sk-", "webauthn", "gss-")) or "-cert-" in name or name == "none")


_support: dict[tuple[str, int], "asyncio.Future[Support]"] = {}


async def support_of(ssh: str) -> Support:
    version = ssh, os.stat(ssh).st_mtime_ns  # the daemon outlives an upgrade of ssh
    if version not in _support:
        _support[version] = asyncio.ensure_future(_ask(ssh))
    return await asyncio.shield(_support[version])


async def _ask(ssh: str) -> Support:
    commands = [[ssh, "-G", "-F", "/dev/null", "host"], *([ssh, "-Q", query] for query in _QUERIES.values())]
    config, *lists = await asyncio.gather(*(programs.run(argv, programs.minimal_environment()) for argv in commands))
    settings = dict(line.partition(" ")[::2] for line in config.stdout.splitlines())
    default = {option: settings.get(option.lower(), "").split(",") for option in OPTIONS}
    known = {
        option: list(dict.fromkeys(result.stdout.split() + default[option]))
        for option, result in zip(OPTIONS, lists, strict=True)
    }
    return Support(known, default, settings)


def check_names(names: Iterable[str], supports: list[Support], argument: str) -> None:
    for name in names:
        if name != "all" and not name.startswith(_REMOVED) and not any(support.has(name) for support in supports):
            known = [other for support in supports for option in OPTIONS for other in support.known[option]]
            raise NtmError(
                "invalid_argument",
                f"{argument}: this ssh does not have {name[:80]!r}. The nearest name is {nearest(name[:80], known)}.",
            )
