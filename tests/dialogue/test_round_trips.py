"""What everyday work costs on a long link, counted in round trips. In virtual time."""

import asyncio

import pytest

from ntm.demo.switch import ENABLE_SECRET, Switch
from tests.support.distance import ROUND_TRIP_S, far
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

NO_WAIT, SHORT_WAIT = 1.01, 1.26  # the second has the 25 ms in which a new shape may still go on


async def trips(ntm, terminal, data, state="prompt", **arguments):
    with ntm.stopwatch() as watch:
        reply = await terminal.write(data, **arguments)
    assert (reply.state, reply.is_guess) == (state, False), reply
    return watch.seconds / ROUND_TRIP_S


def answering(greeting, *exchanges):
    """Each exchange is a line, and what follows its echo."""
    steps = [step for line, reply in exchanges for step in (f"{line}\r", f"{line}\r\n{reply}".encode())]
    return far(scripted(greeting.encode(), *steps))


@in_virtual_time
async def test_everyday_work_has_no_fixed_wait(ntm):
    terminal = await ntm.open(far(Switch()))
    assert await trips(ntm, terminal, "show clock") < NO_WAIT
    assert await trips(ntm, terminal, "enable", "secret") < SHORT_WAIT
    assert await trips(ntm, terminal, ENABLE_SECRET, allow_plaintext_password=True) < NO_WAIT
    for line in ("configure terminal", "interface Gi0/1", "exit", "end"):
        assert await trips(ntm, terminal, line) < NO_WAIT
    assert await trips(ntm, terminal, "show ?") < NO_WAIT + SHORT_WAIT  # the help, and clearing the line
    assert await trips(ntm, terminal, "show mac address-table 69") < 3 * NO_WAIT


@pytest.mark.parametrize("question", ["Continue? [Y/N]:", "Are you sure to continue?[Y/N]"])
@in_virtual_time
async def test_an_answer_at_huawei(ntm, question):
    terminal = await ntm.open(answering("<sw1>", ("save", question), ("y", "<sw1>")))
    assert await trips(ntm, terminal, "save", "question") < SHORT_WAIT
    assert await trips(ntm, terminal, "y") < NO_WAIT


def counting(form):
    return answering(form.format(8), *(("show x", f"fine\r\n{form.format(count)}") for count in range(9, 99)))


@pytest.mark.parametrize("form", ["EcoSGE:{}:> ", "[{}]nat1# ", "X440.{} # ", "nat1-{}> ", "{:03} sw1>"])
@in_virtual_time
async def test_a_counting_prompt(ntm, form):
    terminal = await ntm.open(counting(form))
    assert max([await trips(ntm, terminal, "show x") for _ in range(4)]) < NO_WAIT


@pytest.mark.parametrize("form", ["cli{}> ", "sw1-cmd{}#", "line{:03}x#"])
@in_virtual_time
async def test_a_counter_in_the_name_is_a_guess_only_once(ntm, form):
    terminal = await ntm.open(counting(form))
    assert (await terminal.write("show x")).is_guess
    assert max([await trips(ntm, terminal, "show x") for _ in range(80)]) < NO_WAIT


@pytest.mark.parametrize("way", ["ssh 192.0.2.2", "rlogin sw2", "hostname sw2"])
@in_virtual_time
async def test_a_neighbour_with_the_next_number_is_no_counter(ntm, way):
    steps = ["\r", f"{way}\r\nsw2#".encode(), "\r", b"show x\r\nsw3#", 0.7, b" is down\r\nsw2#"]
    terminal = await ntm.open(scripted(b"sw1#", *steps))
    await terminal.write(way)
    assert (await terminal.write("show x")).lines[-2:] == ["sw3# is down", "sw2#"]


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("ops@r1# ", "set system host-name edge9", "ops@edge9# "),
        ("esr1(config)# ", "hostname edge9", "edge9(config)# "),
    ],
)
@in_virtual_time
async def test_a_new_name_that_shows_at_the_commit(ntm, before, line, after):
    terminal = await ntm.open(answering(before, (line, before), ("commit", f"commit complete\r\n{after}")))
    await terminal.write(line)
    assert await trips(ntm, terminal, "commit") < SHORT_WAIT


@in_virtual_time
async def test_a_listing_that_quotes_the_coming_name_goes_on(ntm):
    steps = ["\r", b"hostname edge9\r\nr1(config)#", "\r", b"show x\r\nedge9#", 0.7, b" quoted\r\nr1(config)#"]
    terminal = await ntm.open(scripted(b"r1(config)#", *steps))
    await terminal.write("hostname edge9")
    await asyncio.sleep(1)
    assert (await terminal.write("show x")).lines[-2:] == ["edge9# quoted", "r1(config)#"]


@in_virtual_time
async def test_a_change_of_context(ntm):
    terminal = await ntm.open(answering("fw/admin# ", ("show x", "fw/admin# "), ("changeto context a", "fw/a# ")))
    await terminal.write("show x")
    assert await trips(ntm, terminal, "changeto context a") < SHORT_WAIT
