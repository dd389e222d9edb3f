"""Decides whether to trust a host key, and keeps ntm's own known_hosts."""

import base64
import fcntl
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ntm import paths, programs
from ntm.connect.route import Hop, KnownKey, SshSettings
from ntm.errors import NtmError

FINGERPRINT = re.compile(r"SHA256:[A-Za-z0-9+/]{43}")
_KEY_TYPE = re.compile(r"^(\S+) key fingerprint is", re.MULTILINE)
_RECORD = re.compile(r"^(@cert-authority[ \t]+)?[^#@\s]\S*[ \t]+(\S+)[ \t]+(\S+)", re.MULTILINE)


def is_host_key_question(question: str) -> bool:
    return question.startswith("The authenticity of host ")


def check_new_key(hop: Hop, ssh: SshSettings, question: str) -> str:
    """Returns the fingerprint of a key that ssh has no record of, if the call allows trusting it."""
    found, kind = FINGERPRINT.search(question), _KEY_TYPE.search(question)
    fingerprint = found[0] if found else "unknown"
    shown = f"{kind[1] if kind else 'host'} key {fingerprint}"
    if ssh.fingerprint:
        if fingerprint != ssh.fingerprint:
            raise NtmError(
                "host_key_changed",
                f"Refused {hop}: it shows the {shown}, not {ssh.fingerprint}. Ask the operator to check the device.",
            )
    elif "keys of different type are already known" in question:
        raise changed_key(hop, fingerprint)
    elif ssh.host_key_policy == "strict":
        pin = f'host_key_fingerprint="{fingerprint}" or ' if hop.role == "target" else ""
        raise NtmError(
            "host_key_unknown",
            f"No key is on record for {hop}. It shows the {shown}. If the user trusts that, call open_session "
            f'again with {pin}host_key_policy="accept_new".',
        )
    return fingerprint


def changed_key(hop: Hop, fingerprint: str) -> NtmError:
    remedy = f'call open_session again with host_key_fingerprint="{fingerprint}" or host_key_policy="accept_changed"'
    if hop.role != "target":
        remedy = f'open that hop itself once with host_key_fingerprint="{fingerprint}"'
    return NtmError(
        "host_key_changed",
        f"The key of {hop} has changed to {fingerprint}. Somebody may be in the middle. If the user confirms "
        f"that the key was replaced, {remedy}.",
    )


def record_name(hop: Hop, ssh: SshSettings) -> str:
    return ssh.options.get("HostKeyAlias") or (hop.host if hop.port == 22 else f"[{hop.host}]:{hop.port}").lower()


async def keys_on_record(hop: Hop, ssh: SshSettings, own_file: Path) -> list[KnownKey]:
    """ssh-keygen does the search, since names may be hashed or patterns."""
    keys = []
    for file in _record_files(ssh, own_file):
        argv = [programs.find("ssh-keygen"), "-F", record_name(hop, ssh), "-f", file]
        found = await programs.run(argv, programs.minimal_environment())
        keys += [KnownKey(kind, _fingerprint(key), bool(mark)) for mark, kind, key in _RECORD.findall(found.stdout)]
    return keys


def _fingerprint(key: str) -> str:
    try:
        digest = hashlib.sha256(base64.b64decode(key)).digest()
    except ValueError:
        return "unreadable"
    return f"SHA256:{base64.b64encode(digest).decode().rstrip('=')}"


def revocations(ssh: SshSettings, own_file: Path) -> Iterator[bytes]:
    for file in _record_files(ssh, own_file):
        yield from (line + b"\n" for line in Path(file).read_bytes().splitlines() if line.startswith(b"@revoked"))


def _record_files(ssh: SshSettings, own_file: Path) -> Iterator[str]:
    return filter(os.path.isfile, [str(own_file), *ssh.known_hosts])


def keep_new_keys(accepted: Path, own_file: Path) -> None:
    """Moves what ssh accepted into ntm's file, in place of any earlier keys under the same name."""
    lines = [line for line in accepted.read_bytes().splitlines() if line and not line.startswith(b"@")]
    if not lines:
        return
    names = {line.split()[0] for line in lines}
    own_file = own_file.resolve()
    # The folder is locked, since the file itself may be replaced: a reader never sees half of it.
    folder = os.open(paths.make_private_dir(own_file.parent), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        earlier = own_file.read_bytes() if own_file.exists() else b""
        is_whole = not earlier or earlier.endswith(b"\n")
        if is_whole and not any(name + b" " in earlier for name in names):  # the usual case, and a fleet's
            with open(paths.open_private(own_file), "wb") as file:
                file.write(b"".join(line + b"\n" for line in lines))
            return
        kept = [line for line in earlier.splitlines() if line.partition(b" ")[0] not in names]
        draft = own_file.with_name(f".{own_file.name}.new")
        with open(paths.open_private(draft, os.O_WRONLY | os.O_TRUNC), "wb") as file:
            file.write(b"".join(line + b"\n" for line in kept + lines))
        draft.replace(own_file)
    finally:
        os.close(folder)
