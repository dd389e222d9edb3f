"""Much output is read in batches, and where one ends is no place at which the device has stopped."""

import asyncio

import pytest

from ntm.connect.launch import Launch
from ntm.sessions.link.pty import Pty, spawn
from tests.support.client import eventually


@pytest.mark.parametrize("size", [2047, 2048, 4095, 4096, 8190, 300_000])
async def test_only_the_real_end_of_what_waits_is_given_as_one(folder, size):
    text = (b"sw1#\n" * size)[:size]
    (folder / "text").write_bytes(text)
    script = f"stty raw; cat {folder}/text; touch {folder}/done; exec sleep 60"
    pty, batches = Pty(spawn(Launch(["/bin/sh", "-c", script], {"PATH": "/usr/bin:/bin"}, ""), 80, 24), 0), []
    if size < 10_000:  # it all waits in the PTY
        await eventually((folder / "done").exists)
    pty.start(lambda data, goes_on: batches.append((data, goes_on)), lambda: None, lambda: None)
    try:
        await eventually(lambda: sum(len(data) for data, _ in batches) >= size)
    finally:
        await asyncio.wait_for(pty.close(), 10)
    assert b"".join(data for data, _ in batches) == text and not batches[-1][1]
    assert size > 10_000 or all(goes_on for _, goes_on in batches[:-1])
