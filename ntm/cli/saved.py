"""`ntm saved`: lists, exports and removes what the model has saved."""

import asyncio
import os
import re
from collections import Counter
from pathlib import Path

import click

from ntm import paths
from ntm.cli.tables import aligned
from ntm.dialects.files import load_rulebook
from ntm.masking.masked_text import MaskedText
from ntm.saved.sealing import Sealer
from ntm.saved.store import Entry, Store
from ntm.yaml_file import FileError

_UNFIT_FOR_A_FILE = re.compile(r"[^\w.+-]+", re.ASCII)
_MAX_FILE_NAME = 120


def store() -> Store:
    return Store(paths.saved_dir())


def overview() -> str:
    rows = [["NAME", "HOSTS", "COMMANDS", "LINES", "SAVED", "SECRETS"]]
    for name in store().names():
        if entries := _latest(store().entries(name)):
            saved_at = max(entry.saved_at for entry in entries).astimezone().strftime("%Y-%m-%d %H:%M")
            counts = [len({entry.host.key for entry in entries}), len(entries), sum(entry.lines for entry in entries)]
            secrets = "kept" if all(entry.is_whole for entry in entries) else "masked"
            rows.append([name, *map(str, counts), saved_at, secrets])
    return aligned(rows) if len(rows) > 1 else "Nothing is saved."


def export(name: str, folder: Path, *, with_earlier: bool) -> None:
    store().require(name)
    entries = store().entries(name)
    texts = asyncio.run(_verbatim(_files(entries, folder, with_earlier=with_earlier)))
    for path, text in texts.items():
        if os.path.lexists(path) and (path.is_symlink() or path.read_bytes() != text):
            raise click.ClickException(f"{path} exists and differs, so nothing was written. Give an empty folder.")
    for path, text in texts.items():
        with open(paths.open_private(path, os.O_WRONLY | os.O_TRUNC | os.O_NOFOLLOW), "wb") as file:
            os.fchmod(file.fileno(), 0o600)
            file.write(text)
    click.echo(f"Wrote {len(texts)} file(s) under {folder}.")
    for entry in _latest(entries):
        if not entry.is_whole:
            click.echo(f"{entry.host.label}, `{entry.command}`: saved with <redacted> in place of secrets.", err=True)


def remove(name: str) -> None:
    store().require(name)
    store().remove(name)
    click.echo(f"Removed {name}.")


def _latest(entries: list[Entry]) -> list[Entry]:
    try:
        spelled_out = load_rulebook(paths.config_dir()).commands.spelled_out
    except FileError as error:
        raise click.ClickException(str(error)) from None
    return list({(entry.host.key, spelled_out(entry.command)): entry for entry in entries}.values())


def _files(entries: list[Entry], folder: Path, *, with_earlier: bool) -> dict[Path, Entry]:
    latest = _latest(entries)
    labels = Counter(host.label for host in {entry.host.key: entry.host for entry in latest}.values())
    earlier = [entry for entry in entries if entry not in latest] if with_earlier else []
    files: dict[Path, Entry] = {}
    for entry in [*latest, *earlier]:
        host = entry.host.label if labels[entry.host.label] == 1 else entry.host.key
        stem = _UNFIT_FOR_A_FILE.sub("_", entry.command)[:_MAX_FILE_NAME].strip("._") or "output"
        stem += f".{entry.saved_at:%Y%m%dT%H%M%SZ}" if entry in earlier else ""
        own_folder = host.strip("/").replace("/", "_").lstrip(".") or "_"  # a device's prompt may have named it
        path, copies = folder / own_folder / f"{stem}.txt", 1
        while path in files:
            copies += 1
            path = path.with_name(f"{stem}.{copies}.txt")
        files[path] = entry
    return files


async def _verbatim(files: dict[Path, Entry]) -> dict[Path, bytes]:
    sealer, texts = Sealer(), {}
    for path, entry in files.items():
        body = entry.body()
        text = MaskedText(body.text, await sealer.unseal(body.sealed)).with_values() if body.sealed else body.text
        texts[path] = text.encode()
    return texts
