"""Reads the user's ~/.ssh/config through `ssh -G`. Only what is taken from the result applies."""

import asyncio
import getpass
import os
import re
from collections import defaultdict
from pathlib import Path

from ntm import programs
from ntm.connect.address import Address
from ntm.errors import NtmError

_DEFAULT_KEYS = ("id_rsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "id_dsa")


class HostConfig:
    def __init__(self, settings: dict[str, list[str]]) -> None:
        self._settings = settings

    def get(self, name: str) -> str | None:
        values = self._settings.get(name.lower())
        return values[0] if values and values[0].lower() != "none" else None

    def proxy_jump(self) -> str | None:
        return self._expand(self.get("proxyjump") or "") or None

    def agent(self) -> str | None:
        value = self._settings.get("identityagent", ["SSH_AUTH_SOCK"])[0]
        if value == "SSH_AUTH_SOCK" or re.fullmatch(r"\$\w+", value):
            return os.environ.get(value.removeprefix("$"))
        return None if value == "none" else self._expand(value)

    def files(self, name: str) -> list[str]:
        values = self._settings.get(name, [])
        if name == "identityfile" and not values:
            values = [f"~/.ssh/{key}" for key in _DEFAULT_KEYS]
        return [path for path in map(self._expand, values) if os.path.isfile(path) or os.path.isfile(f"{path}.pub")]

    def known_hosts(self) -> list[str]:
        listed = [self.get(name) or "" for name in ("userknownhostsfile", "globalknownhostsfile")]
        paths = ["~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts", *" ".join(listed).split()]
        return [path for path in dict.fromkeys(map(self._expand, paths)) if os.path.isfile(path)]

    def _expand(self, path: str) -> str:
        # ssh would take ~ from the password file, not from $HOME.
        tokens = {"d": str(Path.home()), "u": getpass.getuser(), "%": "%"}
        tokens |= {letter: self.get(name) or "" for letter, name in (("h", "hostname"), ("r", "user"), ("p", "port"))}
        return os.path.expanduser(
            re.sub("%(.)", lambda found: tokens.get(found[1], found[0]), os.path.expandvars(path))
        )


async def read_host_config(ssh: str, address: Address) -> HostConfig:
    path = Path.home() / ".ssh" / "config"
    if not path.is_file():
        return HostConfig({})
    argv = [ssh, "-G", "-F", str(path)]
    argv += ["-l", address.user] if address.user else []
    argv += ["-p", str(address.port)] if address.port else []
    # `Match exec` runs its command through $SHELL. With this one, nothing runs and nothing matches.
    environment = {**programs.minimal_environment(), "SHELL": programs.find("false")}
    try:
        result = await asyncio.wait_for(programs.run([*argv, "--", address.host], environment), 15)
    except TimeoutError:
        raise NtmError("connect_failed", f"`ssh -G {address.host}` hangs. Check name resolution and {path}.") from None
    if result.status:
        raise NtmError("connect_failed", f"ssh refuses {path}. Ask the operator to mend it.\n{result.stderr[-500:]}")
    settings = defaultdict(list)
    for line in result.stdout.splitlines():
        name, _, value = line.partition(" ")
        settings[name].append(value)
    return HostConfig(settings)
