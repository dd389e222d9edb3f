"""Files that each release wrote, or gave as its examples, open whole. Never regenerate them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from ntm.demo.switch import Switch
from tests.operator.replay import replay
from tests.support.lab import scripted

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def home(home, release):
    (home.config / "dialects").mkdir()
    home.state.mkdir(mode=0o700, parents=True)
    shutil.copy(release / "policy.yml", home.config)
    shutil.copy(release / "acme.yml", home.config / "dialects")
    shutil.copy(release / "audit.jsonl", home.state)
    return home


async def test_the_policy_and_the_dialect_apply(ntm, lab, home):
    device = scripted(b"acme[1]::", "\r", b"peek a\r\napi-token Zx9qLong\r\nacme[1]::")
    terminal = await ntm.open(await lab.ssh(device), read_only=True)
    assert (await terminal.write("peek a")).output == ["api-token <secret:1>"]
    assert list((home.state / "outputs").glob("*.cast"))


def test_the_audit_is_printed_whole(home, release):
    records = [json.loads(line) for line in (release / "audit.jsonl").read_text().splitlines()]
    rows = home.run("log").stdout.splitlines()
    assert len(records) > 5 and [row.split()[4] for row in rows] == [record["event"] for record in records]


async def test_a_recorded_host_key_is_still_held_against_another(ntm, lab, home, release):
    port = await lab.ssh(Switch())
    (home.state / "known_hosts").write_text(re.sub(r"\]:\d+", f"]:{port}", (release / "known_hosts").read_text()))
    assert (await ntm.try_open(port)).error == "host_key_changed"


def test_the_transcript_replays(release):
    assert "sw1#show clock" in replay(release / "session.cast").lines
