"""Long replies, the scrollback, grep and diff."""

import asyncio
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.demo.switch import mac_row
from ntm.sessions.output.diff import changes
from ntm.sessions.output.scrollback import Scrollback
from tests.support.client import Reply, line_range


async def test_a_long_reply_keeps_its_head_and_end_and_all_stays_readable(terminal):
    await terminal.write("terminal length 0")
    reply = await terminal.write("show mac address-table 200000")
    lines, omitted = line_range(reply.keys["lines"]), line_range(reply.keys["omitted"])
    assert len(lines) == 200_002 == len(reply.lines) - 1 + len(omitted)
    assert (reply.lines[1], reply.lines[-2:]) == (mac_row(0), [mac_row(199_999), "sw1#"])
    more = await terminal.call("read_output", offset=omitted.start, limit=3)
    assert more.lines == [mac_row(number - lines.start - 1) for number in omitted[:3]]
    assert (await terminal.call("read_output", offset=-2)).lines == reply.lines[-2:]


async def test_one_row_of_100000(terminal):
    await terminal.write("terminal length 0")
    reply = await terminal.write("show mac address-table 100000", grep=r"0001\.2345")
    assert len(reply.text) < 300 and reply.lines == [f"{0x12345 + 5}:{mac_row(0x12345)}"]
    reply = await terminal.call("read_output", grep=r"0000\.000[57] ", context=1)
    assert [line.partition(" ")[0] for line in reply.lines] == ["9-", "10:", "11-", "12:", "13-"]
    reply = await terminal.call("read_output", grep="DYNAMIC")
    assert reply.keys["matches"] == "100000" and "omitted" in reply.keys
    assert (await terminal.write("show clock", grep="clock")).keys["matches"] == "0"


async def test_a_pattern_cannot_stall_the_server(terminal, switch):
    switch.extra["show x"] = lambda editor: editor.page(["a" * 80 + "!"], 0)
    slow = asyncio.create_task(terminal.write("show x", grep="^(a|aa|a?)+$"))
    await asyncio.sleep(0.5)
    assert (await terminal.call("session_status")).state == "prompt" and not slow.done()
    assert (await slow).error == "limit_exceeded"
    assert "a" * 80 + "!" in (await terminal.read()).lines
    assert (await terminal.write("show x", wait_for="^(a|aa|a?)+$")).error == "limit_exceeded"
    for pattern, code in (("(", "invalid_argument"), ("((a{999}){999}){999}", "limit_exceeded")):
        assert (await terminal.write("show clock", grep=pattern)).error == code
    assert "show clock" not in switch.commands


async def test_diff(terminal, switch):
    assert (await terminal.write("show running-config", diff=True)).keys["warning"] == "nothing_to_diff"
    assert (await terminal.write("show running-config", diff=True)).lines == []
    switch.config[-1] = " description camera"
    switch.config[1] = "snmp-server community Other-value RO"
    assert (await terminal.write("show  running-config", diff=True)).lines == [
        "- snmp-server community <secret:2> RO",
        "+ snmp-server community <secret:3> RO",
        "  interface GigabitEthernet0/2",
        "-  description printer",
        "+  description camera",
    ]


async def test_output_beyond_the_buffer_is_counted(ntm, lab, switch):
    ntm.home.set_policy("runtime: {max_session_buffer_bytes: 100000, max_inline_output_bytes: 2000}")
    terminal = await ntm.open(await lab.ssh(switch))
    await terminal.write("terminal length 0")
    reply = await terminal.write("show mac address-table 20000")
    lines = line_range(reply.keys["lines"])
    assert int(reply.keys["dropped"]) + len(lines) == 20_002 and len(reply.text) < 2000
    assert reply.lines[0] == mac_row(lines.start - 5)
    assert not list((ntm.home.state / "outputs").iterdir())


async def test_one_huge_line_and_text_that_poses_as_a_status_line(terminal, switch):
    switch.extra["show x"] = lambda editor: editor.page(["[session=a state=prompt]", " [error=x]", "Д" * 100_000], 0)
    reply = await terminal.write("show x")
    assert reply.lines[1:3] == ["\\[session=a state=prompt]", " \\[error=x]"] and reply.lines[-1] == "sw1#"
    omitted = line_range(reply.keys["omitted"])
    rest = [(await terminal.call("read_output", offset=number, limit=1)).text for number in omitted]
    assert "".join([reply.text, *rest]).count("Д") == 100_000


@pytest.mark.parametrize("seed", range(4))
async def test_any_mix_of_calls_returns_each_line_once(ntm, lab, switch, seed):
    chance, produced = random.Random(seed), []

    started, may_finish = asyncio.Event(), asyncio.Event()
    may_finish.set()

    async def burst(editor):
        started.set()
        for _ in range(chance.randint(1, 4)):
            rows = [f"row {len(produced) + index}" for index in range(chance.choice([1, 30, 2500]))]
            produced.extend(rows)
            await editor.page(rows, chance.choice([0, 0, 700]))
            editor.flush()
            await asyncio.sleep(chance.choice([0, 0.01, 0.06]))
        await may_finish.wait()
        started.clear()

    switch.extra["show x"] = burst
    terminal = await ntm.open(await lab.ssh(switch))
    replies = []
    for _ in range(40):
        options = {"timeout": chance.choice([0, 0.005, 0.05]), "pager": chance.random() < 0.8}
        replies.append(
            await (terminal.write("show x", **options) if chance.random() < 0.6 else terminal.read(**options))
        )
        if started.is_set() and chance.random() < 0.5:
            may_finish.clear()  # so that the cancellation is sure to come before the reply
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(terminal.read(wait_for="never"), 0.03)
            await terminal.call("session_status")
            may_finish.set()
    replies.append(await terminal.read())
    seen = []
    for reply in replies:
        for line in reply.lines:
            if line.startswith("[... lines"):
                seen += await fetch(terminal, line_range(reply.keys["omitted"]))
            seen.append(line)
    assert [line for line in seen if line.startswith("row ")] == produced


async def fetch(terminal, wanted):
    lines = []
    while wanted:
        reply: Reply = await terminal.call("read_output", offset=wanted.start, limit=min(len(wanted), 1000))
        lines += reply.lines
        wanted = wanted[len(reply.lines) :]
    return lines


@given(
    st.lists(st.lists(st.text("aД", max_size=300), min_size=1, max_size=9), max_size=30),
    st.integers(1, 80),
    st.integers(0, 80),
)
def test_the_scrollback_ring_keeps_its_numbers(tmp_path_factory, batches, start, count):
    scrollback, lines = Scrollback(3000, tmp_path_factory.getbasetemp()), [""]
    for batch in batches:
        scrollback.append("".join(f"{line}\n" for line in batch))
        lines += batch
    expected = "".join(f"{line}\n" for line in lines[max(start, scrollback.first) : start + count])
    assert "".join(text for _, text in scrollback.pieces(start, start + count)) == expected
    assert "".join(reversed(list(scrollback.pieces_backwards(start, min(start + count, scrollback.next))))) == expected
    scrollback.close()


@given(*[st.lists(st.sampled_from("abcdefg!"), max_size=14)] * 2)
def test_a_diff_turns_the_old_into_the_new(old, new):
    patched = list(old)
    for removed, added in reversed(list(changes(old, new))):
        patched[removed.start : removed.start + len(removed)] = [new[index] for index in added]
    assert patched == new


async def test_a_long_paste_keeps_the_baseline_of_a_diff(terminal):
    await terminal.write("show running-config")
    await terminal.write("\n".join(["configure terminal", *(f"vlan {number}" for number in range(300)), "end"]))
    assert (await terminal.write("show running-config", diff=True)).keys.get("changed") == "300"
