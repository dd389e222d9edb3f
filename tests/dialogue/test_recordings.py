"""Replays real devices' bytes from the folder that NTM_RECORDINGS names."""

import json
import os
import re
from pathlib import Path

import pytest

from ntm.dialogue.prompts import name_in
from ntm.masking.vault import TOKEN
from tests.support.client import line_range
from tests.support.lab import scripted
from tests.support.wire import SPLITS, Wire

FILES = sorted(Path(os.environ["NTM_RECORDINGS"]).glob("*.json")) if os.environ.get("NTM_RECORDINGS") else []
# What the recordings' authors put in place of their secrets.
SECRETS = re.compile(
    r"PASSREMOVED|CMNTREMOVED|SECR3T|PASSW0RD|SECRET_|_SECRET|REMOVED123|AAAAAAAAAABBBB|abcdABCD1234|ABCDEFGH1234"
    r"|name=SECRET|(?:key|password|community|sha256|hex) [07] [0-9a-f]{8}|efa1f375d7|community(?:-name)? public"
)
MARKER = re.compile(r"(?: --More-- \0(?:\r\n2026.*)?|--More--|\x1b\[7mlines [\d-]+ )$")
LOG = re.compile(r"2026/\d\d/\d\d \d\d:[^\r\n]*")


def commands(recording):
    """Each command with its pages. The last one of a recording only logs out."""
    grouped = []
    for exchange in recording["exchanges"][:-1]:
        if exchange["typed"] == " " and not MARKER.search(grouped[-1][1][-1]):
            grouped[-1][1][-1] += exchange["reply"]  # one recording is cut a few bytes after its pager moved on
        elif exchange["typed"] == " ":
            grouped[-1][1].append(exchange["reply"])
        else:
            grouped.append((exchange["typed"], [exchange["reply"]]))
    return grouped


def expected_lines(pages):
    """Worked out by plain substitution, independently of the renderer."""
    text = "".join(MARKER.sub("", page) for page in pages)
    text = re.sub(r"\x08+ +\x08+| +\x08(?!\x08)|\x1b\[7mlines [\d-]+ |\x1b\[[?\d;]*[A-Za-z]|\x1b[=>]|\r", "", text)
    return [line.rstrip() for line in text.encode("latin-1").decode(errors="backslashreplace").split("\n")]


@pytest.mark.skipif(not FILES, reason="NTM_RECORDINGS names no folder of recordings")
@pytest.mark.parametrize("split", SPLITS[:3])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_command_ends_at_its_prompt_with_every_line(path, split):
    recording, wire = json.loads(path.read_text()), Wire(split)
    wire.at(recording["greeting"])
    names = {name_in(wire.tail), "Password"}
    for typed, pages in commands(recording):
        wire.type(typed)
        for page in pages[:-1]:
            wire.say(page)
            assert wire.turn() == " "
        wire.say(pages[-1])
        *expected, prompt = expected_lines(pages)
        # Some recordings lack an echo, or were anonymised to another name half-way.
        state = wire.soon() if expected and name_in(prompt) in names else wire.after(1.1)
        names.add(name_in(prompt))
        assert state == ("secret" if prompt == "Password:" else "prompt"), typed
        assert wire.tail.rstrip() == prompt
        logs = [log.rstrip() for page in pages[:-1] for log in LOG.findall(page)]
        output = [line for line in wire.output if line not in logs]
        assert len(wire.output) - len(output) == len(logs) and len(output) == len(expected[1:]), typed
        for line, original in zip(output, expected[1:], strict=True):
            assert re.fullmatch(".+".join(map(re.escape, TOKEN.split(line)[::2])), original), typed
            assert (
                line == original or SECRETS.search(original) or re.search("secret|password|snmp-server host", original)
            )
    assert not SECRETS.findall(wire.everything)


@pytest.mark.skipif(not FILES, reason="NTM_RECORDINGS names no folder of recordings")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
async def test_through_the_real_server(ntm, lab, path):
    ntm.home.set_policy("runtime: {transcripts_enabled: true}")
    recording = json.loads(path.read_text())
    steps = [recording["greeting"].encode("latin-1")]
    for typed, pages in commands(recording):
        for key, page in zip([typed, *" " * (len(pages) - 1)], pages, strict=True):
            steps += [key, page.encode("latin-1")]
    device = scripted(*steps)
    terminal = await ntm.open(await lab.ssh(device))
    for typed, pages in commands(recording):
        reply = await terminal.write(typed.removesuffix("\r"))
        *expected, prompt = expected_lines(pages)
        assert reply.state == ("secret" if prompt == "Password:" else "prompt"), reply
        finished_lines = len(line_range(reply.keys.get("lines", "0-0"))) - 1
        assert finished_lines == len(expected) + sum(len(LOG.findall(page)) for page in pages[:-1]), typed
    assert device.received.decode() == "".join(step for step in steps if isinstance(step, str))
    kept = ntm.everything_kept()
    assert not SECRETS.findall(kept) and not any("--More--" in reply for reply in ntm.replies)
