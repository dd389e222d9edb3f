"""Pagers on a long link: the key for all, bare markers, and the report of what pages cost. In virtual time."""

import asyncio

import pytest

from ntm.demo.switch import Switch, mac_row
from tests.support.distance import ROUND_TRIP_S, far
from tests.support.lab import scripted
from tests.support.pagers import Pager
from tests.support.virtual_ntm import in_virtual_time

OFFER = "All: a, More: <space>,  Quit: q or CTRL+Z, One line: <return> "


def rows(pages):
    return [f"row {number}" for number in range(pages * Pager.rows)]


def paging(pager, pages):
    return Switch(hostname="sw1", privileged=True, extra={"show x": lambda editor: pager.show(editor, rows(pages))})


@pytest.mark.parametrize(
    ("marker", "key"),
    [
        (OFFER, "a"),
        ("CTRL+C ESC q Quit SPACE n Next Page ENTER Next Entry a All", "a"),
        ("More? Enter - next line; Space - next page; Q - quit; R - show the rest.", "r"),
        ("-- more --, next page: Space, continue: c, quit: ESC", "c"),
    ],
)
@in_virtual_time
async def test_the_key_for_all_saves_the_trips(ntm, marker, key):
    switch = paging(Pager(marker, key), 50)
    terminal = await ntm.open(far(switch))
    for _ in range(2):
        with ntm.stopwatch() as watch:
            reply = await terminal.write("show x")
        assert reply.output == rows(50) and "pages" not in reply.keys and watch.seconds < 2.3 * ROUND_TRIP_S
    assert switch.received.decode() == f"show x\r{key}" * 2


@in_virtual_time
async def test_the_timeout_and_ctrl_c_work_after_the_key_for_all(ntm):
    switch = paging(Pager(OFFER, "a", page_s=0.5), 50)
    terminal = await ntm.open(far(switch))
    with ntm.stopwatch() as watch:
        first = await terminal.write("show x", timeout=2)
    assert first.state == "running" and watch.seconds < 2.01
    assert (await terminal.write("show clock")).error == "session_busy"
    with ntm.stopwatch() as watch:
        stopped = await terminal.write(key="ctrl-c")
    assert (stopped.state, stopped.is_guess) == ("prompt", False) and watch.seconds < 2 * ROUND_TRIP_S
    assert switch.received == b"show x\ra\x03"


@in_virtual_time
async def test_a_slow_listing_of_all_is_waited_for(ntm):
    terminal = await ntm.open(far(paging(Pager(OFFER, "a", page_s=8), 4)))
    assert (await terminal.write("show x", timeout=60)).output == rows(4)


@in_virtual_time
async def test_no_key_for_all_goes_out_unasked(ntm):
    switch = paging(Pager(OFFER, "a"), 5)
    terminal = await ntm.open(far(switch))
    assert (await terminal.write("show x", pager=False)).state == "pager"
    assert (await terminal.write(key="space", pager=False)).state == "pager"
    await asyncio.sleep(10)
    assert switch.received == b"show x\r "


@pytest.mark.parametrize("reaction", [b"", b"\a", f"\r\x1b[K{OFFER}".encode()])
@in_virtual_time
async def test_a_key_for_all_that_is_ignored_is_reported_and_not_tried_again(ntm, reaction):
    first_page, rest = f"show x\r\none\r\n{OFFER}".encode(), b"\r\x1b[Ktwo\r\nsw1#"
    device = scripted(b"sw1#", "\r", first_page, "a", reaction, " ", rest, "\r", first_page, " ", rest)
    terminal = await ntm.open(far(device))
    reply = await terminal.write("show x")
    assert (reply.state, reply.is_guess, device.received) == ("pager", True, b"show x\ra")
    assert (await terminal.write(key="space")).lines[-2:] == ["two", "sw1#"]
    assert (await terminal.write("show x")).output == ["one", "two"]
    assert device.received == b"show x\ra show x\r "


@in_virtual_time
async def test_a_key_for_all_that_brings_one_page_is_not_repeated(ntm):
    pages = [f"\r\x1b[K{text}\r\n{OFFER}".encode() for text in ("one", "two")]
    device = scripted(b"sw1#", "\r", b"show x\r\n" + pages[0], "a", pages[1], " ", b"\r\x1b[Ksw1#")
    assert (await (await ntm.open(far(device))).write("show x")).output == ["one", "two"]
    assert device.received == b"show x\ra "


@in_virtual_time
async def test_a_marker_that_is_cut_in_its_offer_gets_no_wrong_key(ntm):
    start = b"show x\r\none\r\nMore: <space>, Quit: q, All: c"
    device = scripted(b"sw1#", "\r", start, 0.01, b"trl-a", " ", b"\r\x1b[Ksw1#")
    await (await ntm.open(far(device))).write("show x")
    assert device.received == b"show x\r "


@in_virtual_time
async def test_a_marker_that_comes_in_two_parts_gets_one_key(ntm):
    parts = [b"show x\r\none\r\n--More--", 0.01, b" (space: next page, a: all, q: quit)"]
    device = scripted(b"sw1#", "\r", *parts, " ", b"\r\x1b[Ktwo\r\nsw1#")
    assert (await (await ntm.open(far(device))).write("show x")).output == ["one", "two"]
    assert device.received == b"show x\r "


@in_virtual_time
async def test_a_quoted_marker_above_the_real_one_draws_no_second_key(ntm):
    device = scripted(b"sw1#", "\r", b"show x\r\n--More--\r\n--More--", " ", b"\r\x1b[Ktwo\r\nsw1#")
    assert (await (await ntm.open(far(device, 0.3))).write("show x")).output == ["--More--", "two"]
    assert device.received == b"show x\r "


@in_virtual_time
async def test_a_live_screen_that_redraws_while_it_is_quit_gets_one_key(ntm):
    page = b"\r\x1b[Kport 1 up\r\nCTRL+C ESC q Quit SPACE n Next Page p Previous Page r Refresh"
    device = scripted(b"sw1#", "\r", b"show x\r\n" + page, " ", page, 0.01, page, "q", b"\r\x1b[Ksw1#")
    assert (await (await ntm.open(far(device))).write("show x")).state == "prompt"
    assert device.received == b"show x\r q"


@pytest.mark.parametrize("marker", [":\x1b[K", "--More--", "--More--\r\n"])
@in_virtual_time
async def test_a_page_costs_one_trip(ntm, marker):
    terminal = await ntm.open(far(paging(Pager(marker), 20)))
    with ntm.stopwatch() as watch:
        reply = await terminal.write("show x")
    assert list(filter(None, reply.output)) == rows(20) and watch.seconds < 22.1 * ROUND_TRIP_S


@in_virtual_time
async def test_a_colon_that_is_a_guess_turns_once_its_pages_have_one_length(ntm):
    switch = paging(Pager(":"), 20)
    terminal = await ntm.open(far(switch))
    reply = await terminal.write("show x")
    assert (reply.state, reply.is_guess, switch.received) == ("pager", True, b"show x\r")
    with ntm.stopwatch() as watch:
        reply = await terminal.write(key="space")
    assert reply.lines[-2:] == [rows(20)[-1], "sw1#"] and watch.seconds < 19.1 * ROUND_TRIP_S


@pytest.mark.parametrize(("count", "keys"), [(98, b""), (99, b" ")])
@in_virtual_time
async def test_a_colon_is_a_pager_only_on_the_last_row(ntm, count, keys):
    device = scripted(b"sw1#", "\r", b"show x\r\n" + b"row\r\n" * count + b":")
    await (await ntm.open(device)).write("show x", timeout=5)
    assert device.received == b"show x\r" + keys


@pytest.mark.parametrize(("round_trip_s", "pages", "told"), [(0.1, 9, None), (0.1, 12, "11"), (0.001, 50, None)])
@in_virtual_time
async def test_pages_are_told_when_they_cost_over_a_second(ntm, round_trip_s, pages, told):
    terminal = await ntm.open(far(Switch(privileged=True), round_trip_s))
    for _ in range(2):
        reply = await terminal.write(f"show mac address-table {23 * pages}")
        assert reply.keys.get("pages") == told and reply.output[-1] == mac_row(23 * pages - 1)
    assert "pages" not in (await terminal.write("show clock")).keys


@in_virtual_time
async def test_pages_add_up_over_a_paste_and_are_told_for_a_read(ntm):
    terminal = await ntm.open(far(Switch(privileged=True)))
    assert (await terminal.write("\n".join(["show mac address-table 92"] * 4))).keys["pages"] == "12"
    await terminal.write("show mac address-table 460", pager=False)
    assert (await terminal.read()).keys["pages"] == "19"


@in_virtual_time
async def test_time_at_a_marker_and_a_slow_listing_are_no_cost_of_paging(ntm):
    steps = [b"show x\r\none\r\n--More--", " ", b"\r\x1b[Ktwo\r\n", 5.0, b"three\r\nsw1#"]
    terminal = await ntm.open(far(scripted(b"sw1#", "\r", *steps)))
    await terminal.write("show x", pager=False)
    await asyncio.sleep(5)
    reply = await terminal.read()
    assert reply.state == "prompt" and "pages" not in reply.keys
