"""Inputs that the fuzzer found, and a seeded sample of others."""

import random

import pytest

from tests.fuzz import targets

FOUND = [
    (targets.renderer, "a6215d65fc61a6ac2ba6"),  # a cursor move after a wrapped line
    (targets.masks, "fb2ff1fb2ff9"),  # a broken escape sequence swallows a secret's first letter
    (targets.masks, "48ffe0e07fe0297fe1831f1f88e1297f56"),  # a secret stood on the line when typing began
    (
        targets.control_socket,
        "a90d7fa9b32d7f402d7f40d243d27fbc7fa4a92d7f222dc5bcbc67a9216fbcbca9",
    ),  # keys that are no text
]


@pytest.mark.parametrize(("target", "data"), FOUND)
def test_findings(target, data):
    target(bytes.fromhex(data))


@pytest.mark.parametrize("target", targets.TARGETS.values())
def test_random_bytes(target):
    chance = random.Random(1)
    for _ in range(300):
        target(chance.randbytes(chance.randrange(60)))
