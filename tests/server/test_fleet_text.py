"""However large a fleet and whatever it says, its reply fits, and what went wrong is in it."""

import re

from hypothesis import given
from hypothesis import strategies as st

from ntm.errors import NtmError
from ntm.server.replies import compose
from ntm.service.results import Block, Result, Standing
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt


def answering(name, lines, standing=Standing.OK, max_bytes=40_000):
    excerpt = Excerpt(range(1, len(lines) + 1), lines, lines)
    keys = {"state": "prompt"}
    return Block("session", [name], keys, excerpt=excerpt, standing=standing, max_bytes=max_bytes, answer=tuple(lines))


def unreachable(host):
    return Block("host", [host], error=NtmError("connect_failed", f"Cannot connect to the target {host}:22: refused."))


def reply_to(blocks):
    return compose(Result(blocks, "group-abc")).text


def test_hundreds_of_hosts_that_fail_alike_share_one_message():
    _, status, message = reply_to([unreachable(f"192.0.2.{number}") for number in range(250)]).split("\n")
    assert status.count("192.0.2.") == 250 and message == "Cannot connect to the target HOST:22: refused."


def test_of_a_thousand_answers_the_failures_come_first_and_the_rest_is_accounted_for():
    blocks = [answering(f"sw{number}-abc", ["show x", f"uptime is {number} days"]) for number in range(1000)]
    text = reply_to([*blocks, answering("bad-abc", ["show x", "% Invalid"], Standing.FAILED)])
    assert text.startswith("[session=group-abc ok=1000 failed=1]\n[session=bad-abc ") and len(text) < 40_000
    assert text.count("uptime is") + int(re.search(r"\[(\d+) more members do not fit", text)[1]) == 1000
    assert len(re.findall(r"sw\d+-abc", text)) == 1000


def test_names_that_would_crowd_out_the_answer_are_counted():
    text = reply_to([answering(f"switch{number}-abc", ["all is well"], max_bytes=2000) for number in range(1000)])
    assert " more=980" in text and text.endswith("\nall is well")


_MEMBERS = st.tuples(st.integers(1, 400), st.integers(0, 30), st.integers(0, 300), st.booleans(), st.booleans())


@given(st.lists(_MEMBERS, min_size=1, max_size=4), st.sampled_from([1000, 5000, 40_000]))
def test_it_always_fits(kinds, max_bytes):
    blocks = []
    for count, lines, width, differs, fails in kinds:
        for _ in range(count):
            name = f"sw{len(blocks)}"
            said = [f"{name if differs else ''}{'é' * width}"] * lines
            blocks.append(unreachable(name) if fails else answering(name, said))
            blocks[-1].max_bytes = max_bytes
    text = reply_to(blocks)
    assert len(text.encode()) < max_bytes and text.count("\n") < MAX_LINES
