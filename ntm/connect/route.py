"""The way to one device: an optional proxy, any jump hosts, and the target."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ntm.connect.request import Protocol
from ntm.connect.user_config import HostConfig
from ntm.policy.rules import Identity

PLAINTEXT = ""  # stands for the call's own `password` where an entry is expected


@dataclass(eq=False)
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


class KnownKey(NamedTuple):
    kind: str
    fingerprint: str
    is_authority: bool

    def proves(self, algorithm: str) -> bool:
        """Whether a host that is asked for this algorithm can be recognised by this key."""
        if self.is_authority:
            return "-cert-" in algorithm
        return algorithm == self.kind or (self.kind == "ssh-rsa" and algorithm in ("rsa-sha2-256", "rsa-sha2-512"))


@dataclass
class SshSettings:
    program: str
    config: HostConfig
    agent: str | None
    known_hosts: list[str]
    is_legacy_program: bool = False
    is_weak: bool = False
    key_files: list[str] = field(default_factory=list)
    key_is_named: bool = False
    options: dict[str, str] = field(default_factory=dict)  # from the user's config, and the algorithm lists
    certificates: list[str] = field(default_factory=list)
    host_key_policy: str = "strict"
    fingerprint: str | None = None
    keys_on_record: list[KnownKey] = field(default_factory=list)  # looked up only where ssh cannot be left to it
    legacy_names: list[str] = field(default_factory=list)  # as the call gave them

    @property
    def has_own_keepalives(self) -> bool:
        return "ServerAliveInterval" in self.options

    @property
    def uses_kerberos(self) -> bool:
        return any(name.startswith("GSSAPI") for name in self.options)

    @property
    def ignores_known_keys(self) -> bool:
        return bool(self.fingerprint) or self.host_key_policy == "accept_changed"


@dataclass
class Route:
    protocol: Protocol
    hops: list[Hop]
    warnings: list[str] = field(default_factory=list)
    name: str = ""  # of the target as the call gave it, with any port

    @property
    def target(self) -> Hop:
        return self.hops[-1]

    def __str__(self) -> str:
        way = "".join(
            f" via socks {hop.address}" if hop.role == "proxy" else f" via {hop.address}"
            for hop in reversed(self.hops[:-1])
        )
        user = f"{self.target.user}@" if self.target.user else ""
        return f"{self.protocol} {user}{self.target.address}{way}"
