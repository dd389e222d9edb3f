"""Reads an ssh config through `ssh -G`. Only what is taken from the result applies."""

import asyncio
import getpass
import os
import re
import socket
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ntm import caller, programs
from ntm.connect.address import Address
from ntm.connect.config_trace import Line, applied_lines
from ntm.errors import NtmError

SYSTEM_FILE = Path("/etc/ssh/ssh_config")
_DEFAULT_KEYS = ("id_rsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "id_mldsa44_ed25519", "id_dsa")
_TOKEN = re.compile(r"%(.)|\$\{([^}]+)\}")
_NO_VALUE = re.compile(r"env var \$\{([^}=]+)\} has no value")
_UNSET = "/unset-variable-{}-"  # stands for a variable that this process lacks
_UNSET_NAME = re.compile(_UNSET.format(r"(\w+)"))
_TIMEOUT_S = 15


@dataclass(frozen=True)
class HostConfig:
    given: Address
    settings: dict[str, list[str]] = field(default_factory=dict)  # as ssh prints them; empty if there is no file
    lines: dict[str, Line] = field(default_factory=dict)  # those that apply to this host

    def get(self, name: str) -> str | None:
        values = self.settings.get(name.lower())
        return values[0] if values and values[0].lower() != "none" else None

    def path(self, name: str) -> str | None:
        return self._expand(self.get(name) or "") or None

    def proxy_jump(self) -> str | None:
        return self.path("proxyjump")

    @property
    def wants_agent(self) -> bool:
        return self.settings.get("identityagent") != ["none"]

    def agent(self) -> str | None:
        value = self.settings.get("identityagent", ["SSH_AUTH_SOCK"])[0]
        if value == "SSH_AUTH_SOCK" or re.fullmatch(r"\$\w+", value):
            return caller.environment().get(value.removeprefix("$")) or None
        return self.path("identityagent")

    def files(self, name: str) -> list[str]:
        values = self.settings.get(name, [])
        if name == "identityfile" and not values:
            values = [f"~/.ssh/{key}" for key in _DEFAULT_KEYS]
        return [_absolute(path) for path in map(self._expand, values) if _is_key(path)]

    def missing_files(self, name: str) -> list[str]:
        """Of those that the config names itself."""
        values = self.settings.get(name, []) if name in self.lines else []
        return [path for path in map(self._expand, values) if path != "none" and not _is_key(path)]

    def known_hosts(self) -> list[str]:
        listed = " ".join(self.get(name) or "" for name in ("userknownhostsfile", "globalknownhostsfile"))
        # ssh prints them without quotes, so a blank may be part of a path.
        paths = ["~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts", *re.split(r" +(?=[/~])", listed.strip())]
        return list(filter(os.path.isfile, dict.fromkeys(_absolute(self._expand(path)) for path in paths)))

    def unset_variables(self, name: str) -> list[str]:
        """Those that this setting needs, and this process lacks."""
        return _UNSET_NAME.findall(" ".join(map(self._expand, self.settings.get(name, []))))

    def _expand(self, path: str) -> str:
        def value_of(found: re.Match[str]) -> str:
            letter, variable = found.groups()
            return caller.environment().get(variable, _UNSET.format(variable)) if variable else self._token(letter)

        # ssh would take ~ from the password file, not from $HOME.
        return caller.expand_user(_TOKEN.sub(value_of, path))

    def _token(self, letter: str) -> str:
        if name := {"C": "controlpath", "h": "hostname", "j": "proxyjump", "p": "port", "r": "user"}.get(letter):
            return self.get(name) or ""
        machine = socket.gethostname()
        tokens = {"%": "%", "d": str(caller.home()), "i": str(os.getuid()), "u": local_user()}
        tokens |= {"l": machine, "L": machine.partition(".")[0]}
        tokens |= {"n": self.given.host, "k": self.get("hostkeyalias") or self.given.host}
        return tokens.get(letter, f"%{letter}")


def local_user() -> str:
    return next(iter(caller.variables("LOGNAME", "USER").values()), "") or getpass.getuser()


def _is_key(path: str) -> bool:
    return os.path.isfile(_absolute(path)) or os.path.isfile(f"{_absolute(path)}.pub")


def _absolute(path: str) -> str:
    """ssh runs in another folder."""
    return os.path.abspath(caller.folder() / path)


async def read_host_config(address: Address, path: Path | None = None) -> HostConfig:
    ssh, path = programs.find("ssh"), path or caller.home() / ".ssh" / "config"
    if not path.is_file():
        return HostConfig(address)
    # ntm has no use for the user's ControlPath, so it serves to learn what this ssh means by %C.
    argv = [ssh, "-G", "-T", "-vvv", "-F", str(path), "-o", "ControlPath=%C"]
    argv += ["-l", address.user] if address.user else []
    argv += ["-p", str(address.port)] if address.port else []
    try:
        result = await asyncio.wait_for(_run_with_variables([*argv, "--", address.host]), _TIMEOUT_S)
    except TimeoutError:
        raise NtmError("connect_failed", f"`ssh -G {address.host}` hangs. Check name resolution and {path}.") from None
    if result.status:
        # The trace is left out, since it shows the values of variables.
        reason = "\n".join(line for line in result.stderr.splitlines() if not line.startswith(("debug", "OpenSSH_")))
        raise NtmError("connect_failed", f"ssh refuses {path}. Ask the operator to mend it.\n{reason[-500:]}")
    settings = defaultdict(list)
    for line in result.stdout.splitlines():
        name, _, value = line.partition(" ")
        settings[name].append(value)
    return HostConfig(address, dict(settings), applied_lines(path, result.stderr))


async def _run_with_variables(argv: list[str]) -> programs.Result:
    """ssh refuses a whole file for one unset variable, and an MCP client may have taken away what the user has set."""
    # `Match exec` runs its command through $SHELL. With this one, nothing runs and nothing matches.
    environment = {**caller.environment(), "SHELL": programs.find("false")}
    while True:
        result = await programs.run(argv, environment)
        unset = set(_NO_VALUE.findall(result.stderr)) - set(environment)
        if not (result.status and unset):
            return result
        environment |= {name: _UNSET.format(name) for name in unset}
