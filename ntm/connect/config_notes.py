"""Adds to a failed login whatever made it differ from the user's own `ssh`."""

import asyncio
import contextlib
import socket
from collections.abc import Iterable, Iterator

from ntm.connect import config_keywords, user_config
from ntm.connect.address import Address
from ntm.connect.config_keywords import Step
from ntm.connect.config_trace import MATCH_EXEC
from ntm.connect.route import Hop, SshSettings
from ntm.connect.user_config import HostConfig
from ntm.errors import Code, NtmError

_STEPS: dict[Code, Step] = {
    "connect_failed": Step.REACH,
    "algorithm_mismatch": Step.ALGORITHMS,
    "host_key_changed": Step.HOST_KEY,
    "host_key_unknown": Step.HOST_KEY,
    "auth_failed": Step.LOGIN,
}
_INSTEAD = {
    "proxycommand": "use jump or socks",
    "stricthostkeychecking": "use host_key_policy",
    MATCH_EXEC.lower(): "it runs no command, and takes this for false",
}
_FILES = {"identityfile": "IdentityFile", "certificatefile": "CertificateFile"}
_CHOOSE_METHODS = [
    *(name for name in config_keywords.COPIED if name.endswith(("Authentication", "Authentications"))),
    *config_keywords.LIBRARIES,
]
_MAX_READINGS = 10
_PASS_ON = "`ntm config` prints a client configuration that passes the usual variables on"


class SystemConfigs:
    """The system's file as it applies to each failed hop of one call. Each reading runs ssh, after the call's time."""

    def __init__(self) -> None:
        self._readings: list[asyncio.Task[HostConfig | None]] = []

    async def for_host(self, given: Address) -> HostConfig | None:
        """Where a whole fleet fails, the latest reading stands for the rest."""
        if len(self._readings) < _MAX_READINGS:
            self._readings.append(asyncio.create_task(_read_system_config(given)))
        return await asyncio.shield(self._readings[-1])


async def _read_system_config(given: Address) -> HostConfig | None:
    try:
        return await user_config.read_host_config(given, user_config.SYSTEM_FILE)
    except NtmError:
        return None  # plain ssh fails on it too


async def with_notes(error: NtmError, hop: Hop, system_configs: SystemConfigs) -> NtmError:
    """Settings are only named, since a value may hold a secret."""
    if not (hop.ssh and (step := _STEPS.get(error.code))):
        return error
    config = hop.ssh.config
    notes = [*_dropped(config, step), *_unset_variables(config, step)]
    if system := await system_configs.for_host(config.given):
        notes += _system_wide(system, config, step, error)
    if step is Step.LOGIN:
        notes += _about_credentials(hop, hop.ssh)
    return NtmError(error.code, "\n".join([error.message, *notes]))


def lacks_agent(ssh: SshSettings) -> bool:
    if not ssh.config.wants_agent:
        return False
    with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(OSError):
        probe.setblocking(False)
        return not ssh.agent or bool(probe.connect_ex(ssh.agent))
    return True


def _mattering(config: HostConfig, step: Step) -> list[str]:
    return [line.keyword for line in config.lines.values() if config_keywords.can_matter(line.keyword, step)]


def _listed(keywords: Iterable[str]) -> str:
    return ", ".join(f"{name} ({hint})" if (hint := _INSTEAD.get(name.lower())) else name for name in keywords)


def _dropped(config: HostConfig, step: Step) -> Iterator[str]:
    if dropped := _listed(name for name in _mattering(config, step) if not config_keywords.is_taken_over(name)):
        yield f"ntm does not apply this from ~/.ssh/config, and plain ssh does: {dropped}."


def _system_wide(system: HostConfig, config: HostConfig, step: Step, error: NtmError) -> list[str]:
    unused = [name for name in _mattering(system, step) if name.lower() not in config.lines]
    if "gssapi" not in error.message:  # most systems turn it on, and few devices offer it
        unused = [name for name in unused if not name.lower().startswith("gssapi")]
    if not unused:
        return []
    return [f"ntm does not read {user_config.SYSTEM_FILE}, which sets {_listed(unused)}. ~/.ssh/config can Include it."]


def _unset_variables(config: HostConfig, step: Step) -> Iterator[str]:
    for keyword in filter(config_keywords.is_taken_over, _mattering(config, step)):
        for name in config.unset_variables(keyword.lower()):
            yield f"{keyword} needs ${name}, which the server lacks. Ask the operator to set it in the MCP client."


def _about_credentials(hop: Hop, ssh: SshSettings) -> Iterator[str]:
    if chosen := [name for name in _CHOOSE_METHODS if name in ssh.options]:
        yield f"~/.ssh/config has a say in how to log in: {', '.join(chosen)}."
    if hop.password_entry is not None or ssh.key_is_named:
        return
    for name, keyword in _FILES.items():
        if not ssh.config.unset_variables(name) and (missing := ssh.config.missing_files(name)):
            yield f"{keyword} in ~/.ssh/config leads to no file: {', '.join(missing)}."
    if lacks_agent(ssh):
        where = f"nothing listens at {ssh.agent}" if ssh.agent else "the server has no SSH_AUTH_SOCK"
        yield f"No ssh agent was found: {where}. If the key is in one, tell the operator that {_PASS_ON}."
