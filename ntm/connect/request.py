"""The arguments of open_session. Their descriptions are what the model reads."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ntm.arguments import Arguments, split_list
from ntm.policy.settings import host_rule


def _encoding(name: str) -> str:
    probe = "show ?#\r\n\x1b[K"
    try:
        if probe.encode(name) == probe.encode() and codecs.lookup(name).name != "idna":
            codecs.getincrementaldecoder(name)("backslashreplace").decode(b"\xff")
            return name
    except (LookupError, ValueError):
        pass
    raise ValueError("expected an encoding that extends ASCII, such as utf-8, cp1251, koi8-r or gb18030")


def _host_rules(listed: str) -> str:
    return ",".join(map(host_rule, split_list(listed)))


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
Protocol = Literal["ssh", "telnet", "console", "serial"]


class OpenRequest(Arguments):
    host: str = Field(
        "",
        max_length=65536,
        description="Name, address, ~/.ssh/config alias or serial device. A comma-separated list opens all "
        "(each may be host:port, or hold ranges: sw[1-48]) and returns a group id.",
    )
    resume: str | None = Field(None, description="Instead of host: take over a detached session or group.")
    protocol: Annotated[Protocol, AnyCase] = Field(
        "ssh", description="Default ssh. console is a TCP port, raw or Telnet-speaking."
    )
    port: int = Field(0, ge=0, le=65535, description="Omit for the ssh config's, else 22 or 23. console needs it.")
    username: str | None = Field(None, description="Default: ssh's own.")
    password_entry: str | None = Field(
        None, description="Stored password: a pass entry (net/core) or keyring:SERVICE/USER."
    )
    secret_entries: str | None = Field(
        None,
        description="More entries (globs, comma-separated) for terminal_write_secret. Entries in the same folder "
        "as one named here are already covered.",
    )
    key_file: str | None = Field(
        None, description="Private key. With no credentials, ssh uses its agent and default keys."
    )
    key_passphrase_entry: str | None = Field(None, description="Entry with the key's passphrase.")
    password: str | None = Field(
        None, repr=False, description="Plaintext; prefer password_entry. Needs allow_plaintext_password."
    )
    jump: str | None = Field(None, description="Jump hosts in order: [user@]host[:port], comma-separated.")
    jump_password_entry: str | None = Field(None, description="One entry for all hops, or one for each (- for none).")
    jump_key_file: str | None = Field(None, description="One key for all hops, or one for each (- for none).")
    jump_legacy_algorithms: str | None = Field(None, description="As legacy_algorithms, for the hops.")
    socks: str | None = Field(None, description="SOCKS5 proxy, [user@]host:port; comes before any jump.")
    socks_password_entry: str | None = Field(None, description="Entry with the proxy's password.")
    host_key_policy: Annotated[Literal["strict", "accept_new", "accept_changed"], AnyCase] = Field(
        "strict", description="Default strict. accept_new covers every hop; accept_changed only the target."
    )
    host_key_fingerprint: str | None = Field(
        None, description="Trust the target's key only if it has this SHA256: fingerprint."
    )
    legacy_algorithms: str | None = Field(
        None, description="Old SSH algorithms to add for the target: names, comma-separated, or all."
    )
    baudrate: int = Field(9600, gt=0, le=12_000_000, description="Serial. Default 9600.")
    serial_format: str = Field("8N1", pattern="^[5-8][NEOneo][12]$", description="Serial. Default 8N1.")
    flow_control: Annotated[Literal["none", "xonxoff", "rtscts"], AnyCase] = Field(
        "none", description="Serial. Default none."
    )
    encoding: Annotated[str, AfterValidator(_encoding)] = Field(
        "utf-8", description="Default utf-8. Bytes that do not decode show as \\xNN."
    )
    columns: int = Field(200, ge=20, le=1000, description="Default 200; 20 to 1000.")
    rows: int = Field(100, ge=5, le=1000, description="Default 100; 5 to 1000.")
    send_delay_ms: float = Field(
        0, ge=0, le=1000, description="Pause between characters, for consoles that drop them. Default 0; up to 1000."
    )
    also_hosts: Annotated[str | None, AfterValidator(_host_rules)] = Field(
        None, description="Globs and networks, comma-separated, that reopen_session may also open on these terms."
    )
    read_only: bool = Field(False, description="Refuse commands that change the device. Default false.")
    allow_telnet: bool = Field(False, description="Opt in to cleartext telnet or console.")
    allow_serial: bool = Field(False, description="Opt in to serial.")
    allow_plaintext_password: bool = Field(False, description="Opt in to password.")
    timeout: float | None = Field(None, ge=0, description="Seconds for the call; up to 300. Default: 30 for each host.")
