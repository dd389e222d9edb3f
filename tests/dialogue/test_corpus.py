"""Plays other projects' lines and dialogs from the folder that NTM_CORPUS names. In virtual time."""

import json

import pytest

from tests.support import virtual_time
from tests.support.corpus import CORPUS, needs_corpus, rows_of
from tests.support.lab import scripted
from tests.support.lines import fault_in
from tests.support.virtual_ntm import in_virtual_time

pytestmark = needs_corpus


def test_lines():
    rows = rows_of("lines")
    faults = {
        (row["kind"], row["text"]): virtual_time.run(
            fault_in(row["kind"], row["text"].encode("latin-1"), row.get("command"))
        )
        for row in rows
    }
    failed = {row: fault for row, fault in faults.items() if fault}
    print(f"{len(rows) - len(failed)} of {len(rows)} rows", *failed.items(), sep="\n")
    assert len(failed) <= len(rows) // 100 and not [text for kind, text in failed if kind == "refusal"]


@pytest.mark.parametrize("path", sorted(CORPUS.glob("dialogs/*.json")), ids=lambda path: path.stem)
@in_virtual_time
async def test_dialogs(ntm, path):
    dialog = json.loads(path.read_text())
    steps = [dialog["greeting"].encode("latin-1")]
    for exchange in dialog["exchanges"]:
        steps += [exchange["typed"], exchange["reply"].encode("latin-1")]
    terminal = await ntm.open(device := scripted(*steps), password=None)
    reply = terminal.opening
    for exchange in dialog["exchanges"]:
        if exchange["typed"] != " ":
            assert reply.state in ("prompt", "question", "secret"), reply
            reply = await terminal.write(exchange["typed"].removesuffix("\r"), allow_plaintext_password=True)
    assert reply.state == "prompt"
    assert device.received.decode() == "".join(exchange["typed"] for exchange in dialog["exchanges"])
    assert ("rejected" in reply.keys) == any(word in path.stem for word in ("invalid", "unsupported", "no-permissions"))
