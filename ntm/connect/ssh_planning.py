"""Works out one hop's SSH settings from the call and the user's ssh config."""

import os.path
import re

from ntm import caller, programs
from ntm.arguments import split_list
from ntm.connect import algorithms, config_keywords, host_keys
from ntm.connect.algorithms import HOST_KEYS, Support
from ntm.connect.request import OpenRequest
from ntm.connect.route import Hop, SshSettings
from ntm.connect.ssh_command import quoted
from ntm.connect.user_config import HostConfig
from ntm.errors import NtmError
from ntm.policy import rules
from ntm.policy.settings import Policy

FINGERPRINT = re.compile(r"(?i:SHA256:)?([A-Za-z0-9+/]{43})=?")
_WORD = r"[\w.:@%/,+\[\]-]+"
_TAKE_TWO_WORDS = ("IPQoS", "RekeyLimit")
_OLD_SIGNATURES = ("ssh-rsa", "ssh-dss")


async def plan_ssh(
    hop: Hop, config: HostConfig, key_file: str | None, request: OpenRequest, policy: Policy
) -> SshSettings:
    ssh = SshSettings(programs.find("ssh"), config, config.agent(), config.known_hosts())
    ssh.key_is_named = bool(key_file)
    ssh.key_files = [_key_file(key_file, hop.argument("key_file"))] if key_file else config.files("identityfile")
    ssh.certificates = config.files("certificatefile")
    if hop.role == "target" and request.host_key_fingerprint:
        ssh.fingerprint = FINGERPRINT.sub(r"SHA256:\1", request.host_key_fingerprint.strip())
    if hop.role == "target" or request.host_key_policy == "accept_new":
        ssh.host_key_policy = request.host_key_policy
    legacy = request.legacy_algorithms if hop.role == "target" else request.jump_legacy_algorithms
    ssh.legacy_names = [name.removeprefix("+").lower() for name in split_list(legacy) if name != "none"]
    if config.settings:
        ssh.options = _options_of(config, await algorithms.support_of(ssh.program))
    if ssh.fingerprint:
        ssh.options.pop("GSSAPIKeyExchange", None)  # it would prove the host with no look at its key
    if ssh.ignores_known_keys:
        ssh.keys_on_record = await host_keys.keys_on_record(hop, ssh, policy.runtime.known_hosts_file)
    if ssh.legacy_names or config.settings or ssh.keys_on_record:
        await _choose_algorithms(hop, ssh, policy)
    return ssh


def _options_of(config: HostConfig, support: Support) -> dict[str, str]:
    def changed(name: str) -> str | None:
        value = config.settings.get(name.lower(), [None])[0]
        return value if value != support.settings.get(name.lower()) else None

    options = {name: _plain(name, value, config) for name in config_keywords.COPIED if (value := changed(name))}
    options |= {name: quoted(value, expands=False) for name in config_keywords.LIBRARIES if (value := changed(name))}
    if revoked := config.path("revokedhostkeys"):
        options["RevokedHostKeys"] = quoted(revoked, expands=False)
    if "serveraliveinterval" in config.lines:
        options |= {name: config.get(name) or "0" for name in ("ServerAliveInterval", "ServerAliveCountMax")}
    if keychain := config.lines.get("usekeychain"):  # only Apple's ssh has it
        options["UseKeychain"] = "yes" if keychain.value.lower().lstrip('"').startswith(("yes", "true")) else "no"
    return options


def _plain(name: str, value: str, config: HostConfig) -> str:
    if not re.fullmatch(f"{_WORD}(?: {_WORD})?" if name in _TAKE_TWO_WORDS else _WORD, value):
        raise NtmError(
            "invalid_argument",
            f"~/.ssh/config, for {config.given.host}: ntm cannot pass {name} on to ssh. Ask the operator to write it "
            "without blanks and quotes.",
        )
    return value


async def _choose_algorithms(hop: Hop, ssh: SshSettings, policy: Policy) -> None:
    support = modern = await algorithms.support_of(ssh.program)
    if ssh.legacy_names:
        rules.check_allowed(policy, "allow_legacy_algorithms", f"`{hop.argument('legacy_algorithms')}`")
        if hop.role == "target" and (older := policy.runtime.legacy_ssh_binary):
            ssh.program, ssh.is_legacy_program = _legacy_program(older), True
            support = await algorithms.support_of(ssh.program)
        algorithms.check_names(ssh.legacy_names, [modern, support], hop.argument("legacy_algorithms"))
    lists = {option: _changed_list(ssh.config, modern, option) for option in algorithms.OPTIONS}
    offers = support.offers(ssh.legacy_names, {option: names for option, names in lists.items() if names})
    signatures = _changed_list(ssh.config, modern, "PubkeyAcceptedAlgorithms", "PubkeyAcceptedKeyTypes")
    legacy = [*modern.legacy_in(offers), *modern.legacy_in({HOST_KEYS: signatures})]
    if legacy or ssh.is_legacy_program:
        rules.check_allowed(policy, "allow_legacy_algorithms", f"{', '.join(legacy[:3])} for {hop}")
        ssh.is_weak = True
    ssh.options |= {option: ",".join(names) for option, names in offers.items()}
    if accepted := _signatures(signatures, offers.get(HOST_KEYS, []), support):
        ssh.options["PubkeyAcceptedKeyTypes"] = accepted
    if HOST_KEYS in offers or ssh.keys_on_record:
        names = offers.get(HOST_KEYS, support.default[HOST_KEYS])
        ssh.options[HOST_KEYS] = await _host_key_list(hop, ssh, names, support, policy)


def _changed_list(config: HostConfig, support: Support, *spellings: str) -> list[str]:
    """Empty where the config leaves the default."""
    values = (config.get(name) for name in spellings if config.get(name) != support.settings.get(name.lower()))
    return split_list(next(filter(None, values), None))


def _signatures(configured: list[str], host_key_kinds: list[str], support: Support) -> str | None:
    old = [name for name in host_key_kinds if name in _OLD_SIGNATURES]  # such a server checks no newer kind
    if configured:
        return ",".join(dict.fromkeys([*filter(support.has, configured), *old]))
    return "+" + ",".join(old) if old else None


async def _host_key_list(hop: Hop, ssh: SshSettings, names: list[str], support: Support, policy: Policy) -> str:
    """A host may have several keys, and any but the one on record would look like a change.

    ssh asks for that one first only if it reads the records, and is given its list as a change of the default.
    """
    if not ssh.ignores_known_keys:
        if change := support.as_change(HOST_KEYS, names):
            return change
        ssh.keys_on_record = await host_keys.keys_on_record(hop, ssh, policy.runtime.known_hosts_file)
    pinned = [key for key in ssh.keys_on_record if key.fingerprint == ssh.fingerprint]
    return ",".join(sorted(names, key=lambda name: not any(key.proves(name) for key in pinned or ssh.keys_on_record)))


def _key_file(name: str, argument: str) -> str:
    path = os.path.abspath(caller.path(name)) if name.isprintable() else ""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise NtmError("credential_error", f"{argument} is not a readable file. Give the path of a private key.")
    return path


def _legacy_program(name: str) -> str:
    if path := programs.which(name):
        return path
    raise NtmError(
        "missing_program",
        f"runtime.legacy_ssh_binary names {name}, which is no program. {programs.how_to_get_older_ssh()}",
    )
