"""The format of policy.yml. docs/configuration.md explains each key."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ntm import caller, paths, yaml_file
from ntm.yaml_file import FileError, Section

_HOST_GLOB = re.compile(r"[\w:*?](?:[\w.:*?%-]|\[!?(?:\w-\w|\w)+\])*")
# A range, a port or half an address would silently deny nothing.
_NEVER_MATCHES = re.compile(r"[\d.]+\.\d+-[\d.]+|[^:]+:\d+|[\d.]+\.|.*\[\d*(?:\d\d-\d|\d-\d\d)\d*\].*")


def _as_list(value: Any) -> Any:
    if value is None:
        raise ValueError("give a list, or [] for none")
    return [item.strip() for item in value.split(",")] if isinstance(value, str) else value


def host_rule(rule: str) -> str:
    if "/" in rule:
        return str(ipaddress.ip_network(rule, strict=False))
    if not _HOST_GLOB.fullmatch(rule) or _NEVER_MATCHES.fullmatch(rule):
        raise ValueError("expected one name, glob (*.example.com), address or network (10.0.0.0/8)")
    return rule.lower().rstrip(".")


def _entry_glob(glob: str) -> str:
    if glob.endswith("/") or glob.startswith("/"):
        raise ValueError("expected an entry, or a glob such as net/*")
    return glob.removeprefix("pass:")


def _absolute(path: Path) -> Path:
    if path.parts[:1] == ("~",):
        return caller.path(str(path))
    if not path.is_absolute():
        raise ValueError("start the path with / or ~/, since the server's folder is the client's choice")
    return path


HostRules = Annotated[list[Annotated[str, AfterValidator(host_rule)]], BeforeValidator(_as_list)]
FilePath = Annotated[Path, AfterValidator(_absolute)]
Seconds = Annotated[float, Field(gt=0)]
Confirm = Annotated[Literal["none", "destructive", "changes"], BeforeValidator(lambda value: str(value or "").lower())]


class Defaults(Section):
    allow_telnet: bool = True
    allow_serial: bool = True
    allow_plaintext_password: bool = True
    allow_legacy_algorithms: bool = True
    allow_changed_host_key: bool = True
    allow_changes: bool = True
    confirm_commands: Confirm = "destructive"
    mask_device_secrets: bool = True
    serial_devices: Annotated[list[str], BeforeValidator(_as_list)] = [
        "/dev/ttyUSB*",
        "/dev/ttyACM*",
        "/dev/ttyS*",
        "/dev/ttyAMA*",
        "/dev/cu.*",
    ]


class Hosts(Section):
    allow: HostRules = ["*"]
    deny: HostRules = []


class Files(Section):
    allow: Annotated[list[FilePath] | None, BeforeValidator(_as_list)] = None  # None is the working folder


class Runtime(Section):
    session_idle_timeout: Seconds = 3600
    session_max_lifetime: Seconds = 86400
    linger: float = Field(default=900, ge=0)
    io_timeout: Seconds = 30
    max_read_timeout: Seconds = 300
    keepalive_interval: int = Field(default=15, ge=0)
    max_write_bytes: int = Field(default=65536, gt=0)
    max_inline_output_bytes: int = Field(default=40000, ge=1000)
    max_session_buffer_bytes: int = Field(default=64 << 20, ge=1000)
    max_open_sessions: int = Field(default=1024, gt=0)
    legacy_ssh_binary: str | None = None
    transcripts_enabled: bool = False
    audit_file: FilePath = Field(default_factory=lambda: paths.state_dir() / "audit.jsonl")
    audit_rotate_bytes: int = Field(default=16 << 20, ge=1000)
    output_dir: FilePath = Field(default_factory=lambda: paths.state_dir() / "outputs")
    known_hosts_file: FilePath = Field(default_factory=lambda: paths.state_dir() / "known_hosts")


class Policy(Section):
    defaults: Defaults = Field(default_factory=Defaults)
    hosts: Hosts = Field(default_factory=Hosts)
    secrets: dict[Annotated[str, AfterValidator(_entry_glob)], HostRules] = {"*": ["*"]}
    files: Files = Field(default_factory=Files)
    runtime: Runtime = Field(default_factory=Runtime)


def policy_file(config_dir: Path) -> Path | None:
    """Takes policy.yaml and Policy.yml too: ignoring such a file would silently allow everything."""
    try:
        found = [path for path in config_dir.iterdir() if path.name.lower() in ("policy.yml", "policy.yaml")]
    except FileNotFoundError:
        if config_dir == paths.default_config_dir() and not config_dir.is_symlink():
            return None
        # The defaults allow everything, so a typo must not lead to them.
        raise FileError(
            f"The config folder {config_dir} does not exist. Create it, or mend --config-dir or NETWORK_MCP_CONFIG_DIR."
        ) from None
    except OSError as error:
        raise FileError(f"{config_dir} cannot be listed: {error.strerror}. Name the folder of policy.yml.") from None
    if len(found) > 1:
        raise FileError(f"Both {found[0]} and {found[1]} exist. Keep one.")
    return found[0] if found else None


def load_policy(config_dir: Path) -> Policy:
    path = policy_file(config_dir)
    return yaml_file.load(path, Policy) if path else Policy()
