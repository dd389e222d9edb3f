"""`ntm check`: what works, what is missing, and the remedy for each."""

import os
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import click

from ntm import paths, programs
from ntm.cli import opencode_check
from ntm.cli.dialect_examples import failed_examples
from ntm.connect import telnet_client
from ntm.credentials.stores import store_dir
from ntm.dialects import files as dialect_files
from ntm.errors import NtmError
from ntm.policy.settings import Policy, load_policy, policy_file
from ntm.yaml_file import FileError

_USES = {
    "ssh": "SSH and jump hosts",
    "telnet": "Telnet and consoles",
    "picocom": "serial ports",
    "pass": "pass entries",
}
_INDENT = 16
_MINIMUM_SSH = (8, 4)


class Finding(NamedTuple):
    level: Literal["ok", "warn", "FAIL"]
    subject: str
    text: str


def run_checks(config_dir: Path, project: Path) -> bool:
    """Returns False if anything failed. A warning is about a part that not everybody needs."""
    findings = [*_policy(config_dir), *_dialects(config_dir), *_programs(), _keyring(), *_opencode(project)]
    for level, subject, text in findings:
        mark = click.style(f"{level:<4}", fg={"ok": "green", "warn": "yellow", "FAIL": "red"}[level])
        click.echo(f"{mark}  {subject:<9} " + f"\n{' ' * _INDENT}".join(_rows(text)))
    return all(finding.level != "FAIL" for finding in findings)


def _rows(text: str) -> list[str]:
    """On a terminal it breaks between words only, so that a path or a command can be copied."""
    if not sys.stdout.isatty():
        return text.split("\n")
    width = max(20, shutil.get_terminal_size().columns - _INDENT)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return [row for line in text.split("\n") for row in wrapper.wrap(line)]


def _policy(config_dir: Path) -> Iterator[Finding]:
    try:
        policy, path = load_policy(config_dir), policy_file(config_dir)
    except FileError as error:
        yield Finding("FAIL", "policy", str(error))
        return
    differences = "".join(f"\n{name}: {value}" for name, value in _differences(policy))
    yield Finding(
        "ok", "policy", f"{path}{differences}" if path else f"no {config_dir / 'policy.yml'}; the defaults apply"
    )
    runtime = policy.runtime
    for subject, file in (
        ("audit", runtime.audit_file),
        ("host keys", runtime.known_hosts_file),
        ("output", runtime.output_dir / "-"),
    ):
        existing = next(place for place in (file, *file.parents) if os.path.exists(place))
        if os.access(existing, os.W_OK) and existing.is_dir() != (existing == file):
            yield Finding("ok", subject, str(file).removesuffix("/-"))
        else:
            yield Finding(
                "FAIL", subject, f"{existing} is in the way or not writable. Mend it, or move it in policy.yml."
            )
    if (older := runtime.legacy_ssh_binary) and not shutil.which(os.path.expanduser(older)):
        yield Finding("warn", "old ssh", f"legacy_ssh_binary {older} is no program. {programs.how_to_get_older_ssh()}")


def _differences(policy: Policy) -> Iterator[tuple[str, object]]:
    """Shows how the file was understood."""
    defaults = Policy().model_dump(mode="json")
    for section, values in policy.model_dump(mode="json").items():
        yield from ((f"{section}.{key}", value) for key, value in values.items() if value != defaults[section].get(key))


def _dialects(config_dir: Path) -> Iterator[Finding]:
    own = dialect_files.files_in(config_dir / "dialects")
    try:
        rules = dialect_files.load_rulebook(config_dir)
    except FileError as error:
        yield Finding("FAIL", "dialects", str(error))
        return
    built_in = dialect_files.files_in(dialect_files.BUILT_IN)
    # The built-in examples run too, since a new rule applies to every device.
    failures = [
        Finding("FAIL", "dialects", f"{path.name}: {problem}. Mend the rule or the example.")
        for path in ([*own, *built_in] if own else [])
        for problem in failed_examples(dialect_files.load_dialect(path).examples, rules, str(path))
    ]
    summary = f"{len(built_in)} built in, {len(own)} in {config_dir / 'dialects'}"
    yield from failures or [Finding("ok", "dialects", summary)]


def _programs() -> Iterator[Finding]:
    for name, use in _USES.items():
        if not (path := shutil.which(name)):
            yield Finding("warn", name, f"missing; needed for {use}. {programs.how_to_install(name)}")
        elif name == "ssh":
            yield _ssh(path)
        elif name == "telnet":
            yield _telnet(path)
        elif name == "pass" and not (store_dir() / ".gpg-id").exists():
            yield Finding("warn", name, f"{store_dir()} is no password store. Create it: pass init GPG-KEY-ID")
        else:
            yield Finding("ok", name, path)
    if not os.access(askpass := paths.wrapper("askpass"), os.X_OK):
        yield Finding("FAIL", "askpass", f"{askpass} cannot run. Mend it: chmod +x {askpass}")


def _ssh(path: str) -> Finding:
    version = subprocess.run([path, "-V"], capture_output=True, text=True, check=False).stderr.partition(",")[0].strip()
    numbers = version.partition("_")[2].partition("p")[0].split(".")
    if all(map(str.isdigit, numbers)) and tuple(map(int, numbers)) >= _MINIMUM_SSH:
        return Finding("ok", "ssh", f"{path} ({version})")
    return Finding(
        "warn", "ssh", f"{path} ({version}) cannot pass login questions to ntm. Install OpenSSH 8.4 or later."
    )


def _telnet(path: str) -> Finding:
    try:
        telnet_client.command()
    except NtmError as error:
        return Finding("warn", "telnet", error.message)
    return Finding("ok", "telnet", path)


def _keyring() -> Finding:
    import keyring

    try:
        backend = keyring.get_keyring()
        if backend.priority > 0:
            return Finding("ok", "keyring", backend.name)
    except (ImportError, AttributeError, RuntimeError):
        pass
    return Finding(
        "warn", "keyring", "no backend; needed for keyring: entries. Start one (gnome-keyring, KWallet), or use pass."
    )


def _opencode(project: Path) -> Iterator[Finding]:
    try:
        config = opencode_check.read_configs(opencode_check.config_files(project))
    except ValueError as error:
        yield Finding("warn", "opencode", f"{error}. Mend it.")
        return
    keys = opencode_check.server_keys(config)
    if not keys:
        yield Finding("warn", "opencode", "no config starts ntm. Add what this prints: ntm config opencode")
    for key in keys:
        unguarded = list(opencode_check.unguarded_tools(config, key))
        for tool in unguarded:
            rule = f'"{tool.partition(" ")[0]}": "ask"'
            yield Finding("warn", "opencode", f'{tool} runs without asking. Add {rule} at the end of "permission".')
        if not unguarded:
            yield Finding("ok", "opencode", f"{key} asks before open_session and terminal_write_sensitive")
