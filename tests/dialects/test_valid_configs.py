"""Ordinary configurations paste in one call, although any unknown text would stop them. In virtual time."""

from pathlib import Path

import pytest
import yaml

from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

CONFIGS = yaml.safe_load(Path(__file__).with_name("valid_configs.yml").read_text())


@pytest.mark.parametrize("family", CONFIGS)
@in_virtual_time
async def test_a_valid_configuration_has_no_false_stop(ntm, family):
    script, steps = [CONFIGS[family]["prompt"].encode()], CONFIGS[family]["steps"]
    for line, output, prompt in steps:
        script += ["\r", "\n".join([line, *output.splitlines(), prompt]).replace("\n", "\r\n").encode()]
    terminal = await ntm.open(device := scripted(*script))
    reply = await terminal.write("\n".join(line for line, _, _ in steps))
    assert reply.state == "prompt" and not {"guessed", "rejected", "unexpected", "unsent"} & reply.keys.keys(), reply
    assert device.received.count(b"\r") == len(steps)
