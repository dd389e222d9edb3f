"""The way to one device: an optional proxy, any jump hosts, and the target."""

from dataclasses import dataclass, field
from typing import Literal

from ntm.connect.request import Protocol
from ntm.policy.rules import Identity

PLAINTEXT = ""  # stands for the call's own `password` where an entry is expected


@dataclass
class Hop:
    """One party on the way, with the credentials that are for it alone."""

    role: Literal["proxy", "jump host", "target"]
    name: str  # as the call gave it
    host: str
    port: int
    user: str | None
    identity: Identity
    password_entry: str | None = None
    passphrase_entry: str | None = None
    ssh: "SshSettings | None" = None

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host

    def __str__(self) -> str:
        alias = f"{self.name} at " if self.name != self.host and self.port else ""
        return f"the {self.role} {alias}{self.address}"

    def argument(self, name: str) -> str:
        """The name of an open_session argument, in the form that applies to this hop."""
        return {"proxy": "socks_", "jump host": "jump_", "target": ""}[self.role] + name


@dataclass
class SshSettings:
    program: str
    is_legacy_program: bool = False
    key_files: list[str] = field(default_factory=list)
    key_is_named: bool = False
    options: dict[str, str] = field(default_factory=dict)  # taken over from the user's config
    certificates: list[str] = field(default_factory=list)
    agent: str | None = None
    known_hosts: list[str] = field(default_factory=list)
    host_key_policy: str = "strict"
    fingerprint: str | None = None
    offers: dict[str, list[str]] = field(default_factory=dict)
    legacy_names: list[str] = field(default_factory=list)  # as the call gave them

    @property
    def ignores_known_keys(self) -> bool:
        return bool(self.fingerprint) or self.host_key_policy == "accept_changed"


@dataclass
class Route:
    protocol: Protocol
    hops: list[Hop]
    warnings: list[str] = field(default_factory=list)

    @property
    def target(self) -> Hop:
        return self.hops[-1]

    def __str__(self) -> str:
        way = "".join(f" via {'socks ' * (hop.role == 'proxy')}{hop.address}" for hop in reversed(self.hops[:-1]))
        user = f"{self.target.user}@" if self.target.user else ""
        return f"{self.protocol} {user}{self.target.address}{way}"
