"""Properties that must hold for any bytes. High bytes stand for whole fragments, which gets a fuzzer further."""

import contextlib
import re
from pathlib import Path
from unittest import mock

import click

from ntm.cli.audit_log import moment_of
from ntm.connect.address import parse_address
from ntm.connect.host_lists import hosts_in
from ntm.credentials.entries import canonical_entry
from ntm.dialects.files import load_rulebook
from ntm.errors import NtmError
from ntm.keys import CONTROL
from ntm.saved.store import Host
from ntm.screen.grid import Grid
from ntm.screen.renderer import Renderer
from ntm.server.tools import TOOLS
from ntm.service import local_files
from ntm.service.values import Values
from ntm.sessions.output.patterns import Pattern
from telnet_peer import TelnetPeer
from tests.fuzz.control_socket import control_socket
from tests.screen.test_grid import ANYTHING, OWN_STYLE
from tests.support.wire import Wire

SECRET = "Zx9q-Wv7k+Lp2m"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TERMINAL = [
    "\r\n",
    "\x1b[",
    "\x1b[K",
    "\x1b[A",
    "\x1b[2;3H",
    "\x1b[2J",
    "\x1b]0;",
    "\x1b[1m",
    "\b\b",
    "\x1b[6n",
    "x" * 19,
    "Д",
]
_DEVICE = [
    "sw1#",
    " --More-- ",
    "*Mar 1 10:00:01: x",
    "password ",
    "snmp-server community ",
    "\\\r\n ",
    '"',
    "%^%#",
    "[confirm]",
]
_DEVICE += ["-----BEGIN PRIVATE KEY-----", "Password:", "<secret:1>", SECRET]
_VALUES = [None, "", True, -1, 1e400, 10**30, [], {}, "all", "ssh", "8N1", "utf-16", "hex", "\ud800"]


def _text(data: bytes, fragments: list[str]) -> str:
    return "".join(chr(byte) if byte < 128 else fragments[byte % len(fragments)] for byte in data)


def renderer(data: bytes) -> None:
    """How the input is split never changes the text, and no control character gets through."""

    def render(pieces):
        core = Renderer(20, 10)
        return "".join(core.feed(core.whole_sequences(piece)) for piece in pieces) + core.line

    text = _text(data, _TERMINAL)
    whole = render([text])
    assert whole == render(text) == render([text[: len(text) // 2], text[len(text) // 2 :]])
    assert not _CONTROL.search(whole)


def masks(data: bytes) -> None:
    """Nothing fails, and no stored secret gets through, whatever is said, typed or paged around it."""
    wire = Wire(len(data), stored=(SECRET,)).at("sw1#")
    for number, part in enumerate(data.split(b"\x7f")):
        text = _text(part, _TERMINAL + _DEVICE)
        if number % 2:
            wire.type(text[:20])
        else:
            wire.say(text.encode())
        if wire.after(number % 3) == "pager" and not wire.is_guess:
            wire.turn()
        wire.dialogue.entered_line()
        wire.dialogue.pending_line().readings("")
    wire.close()
    assert SECRET not in "\n".join([*wire.lines, *wire.shown, wire.replay, wire.watched])


def requests(data: bytes) -> None:
    """Bad input gives an NtmError and nothing else."""
    parts = data.split(b"\x7f")
    texts = [
        _text(part[1:], ["@", "[::1]", ":22", "(a", "){9}", "keyring:", "/", "|", "$(", "İ", "٣"]) for part in parts
    ]
    arguments = list(TOOLS.values())[len(data) % len(TOOLS)].arguments
    names = list(arguments.model_fields)
    given = {
        names[part[0] % len(names)]: _VALUES[part[1] % len(_VALUES)] if len(part) == 2 else text
        for part, text in zip(parts, texts, strict=True)
        if part
    }
    for parse in (
        lambda: arguments.parse({names[0]: "x", **given}),
        lambda: parse_address(texts[0], "host"),
        lambda: canonical_entry(texts[0]),
        lambda: Pattern(texts[0], "grep"),
        lambda: load_rulebook().commands.classify(texts[0]),
    ):
        with contextlib.suppress(NtmError):
            parse()


def screens(data: bytes) -> None:
    """Whatever a program draws, the grid holds, and nothing but text and colour comes out of it."""
    grid = Grid(20, 8)
    for part in data.split(b"\x7f"):
        grid.feed(_text(part, ANYTHING))
        assert grid.cursor.row < len(grid.rows) and all(len(row) <= grid.columns for row in grid.rows)
        assert not _CONTROL.search(OWN_STYLE.sub("", "".join(row.as_row().styled for row in grid.rows)))
        grid.resize(20 + len(part) % 7, 5 + len(part) % 4)


def scripts(data: bytes) -> None:
    """Files, tables, host lists and times: bad ones are refused, and none smuggles a key or a line in."""
    fragments = [
        "host,a\n",
        "sw1,",
        "{{a}}",
        "{{",
        '"',
        "\r\n",
        "\ufeff",
        "[1-9]",
        "[0",
        "9" * 9,
        "2027-01-02",
        "d",
        "٣",
    ]
    table, _, line = _text(data, fragments).partition("\x7f")
    with contextlib.suppress(NtmError):
        values = Values(table)
        filled = values.filled(line, values.rows_for({"id": Host("sw1", "sw1", 22)})["id"])
        assert len(CONTROL.findall(filled)) <= len(CONTROL.findall(line))
    with contextlib.suppress(NtmError), mock.patch.object(local_files, "_content", lambda _: data):
        assert not any(map(CONTROL.search, local_files.read_lines(Path("file"), "cp1251")))
    with contextlib.suppress(NtmError):
        hosts_in(table)
    with contextlib.suppress(click.BadParameter):
        moment_of(table)


def telnet(data: bytes) -> None:
    """How a server's bytes are split changes neither the text nor the answers."""

    def receive(pieces):
        peer = TelnetPeer(True, 200, 100)
        return [b"".join(parts) for parts in zip(*map(peer.receive, pieces), strict=True)]

    assert receive([data]) == receive([b"", *(bytes([byte]) for byte in data)])


TARGETS = {target.__name__: target for target in (renderer, screens, masks, requests, scripts, telnet, control_socket)}
