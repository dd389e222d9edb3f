"""Log lines and alarms at awkward moments, through the tools in virtual time."""

import asyncio

import pytest

from ntm.demo.switch import ENABLE_SECRET, Switch
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

LOG = b"*Mar  1 10:00:01.123: %LINK-3-UPDOWN: Interface Gi0/1, changed state to down"
LOG_LINE = b"\r\n" + LOG + b"\r\n"
ALARM = b"\r\n  ! 1 [2027-01-02 10:00:01]:\r\n  ALARM 40211 FAULT WARNING\r\n  ALARM NAME  : LOSi\r\n  --- END\r\n"


def logging_every(seconds, device, message=LOG_LINE):
    async def serve(read, write):
        async def log():
            while True:
                await asyncio.sleep(seconds)
                write(message)

        logging = asyncio.create_task(log())
        try:
            await device.serve(read, write)
        finally:
            logging.cancel()

    return serve


@pytest.mark.parametrize("message", [LOG_LINE, b"\r\n" + LOG, ALARM])
@in_virtual_time
async def test_questions_are_answered_under_a_log_line_every_200_ms(ntm, message):
    switch = Switch(hostname="sw1")
    terminal = await ntm.open(logging_every(0.2, switch, message))
    assert (await terminal.write("enable")).state == "secret"
    await asyncio.sleep(20)
    reply = await terminal.write(ENABLE_SECRET, allow_plaintext_password=True)
    assert (reply.state, reply.is_guess) == ("prompt", False)
    await terminal.call("terminal_write_sensitive", data="reload")
    await asyncio.sleep(20)
    assert (await terminal.write("n")).state == "prompt"
    assert switch.received.decode() == f"enable\r{ENABLE_SECRET}\rreload\rn"


@pytest.mark.parametrize("count", [11, 60, 3000])
@pytest.mark.parametrize(
    ("waits_at", "state"), [(b"a\r\n --More-- ", "pager"), (b"Password: ", "secret"), (b"Sure? [confirm]", "question")]
)
@in_virtual_time
async def test_no_number_of_log_lines_hides_what_the_device_waits_at(ntm, count, waits_at, state):
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"go\r\n" + waits_at + LOG_LINE * count))
    reply = await terminal.write("go", pager=False)
    assert (reply.state, reply.is_guess) == (state, False)


@pytest.mark.parametrize("cut", range(len("vlan 10") + 1))
@in_virtual_time
async def test_a_log_line_with_no_line_end_inside_an_echo_does_not_stop_a_paste(ntm, cut):
    echo = b"vlan 10"[:cut] + b"\r\n" + LOG + b"vlan 10"[cut:] + b"\r\n"
    device = scripted(b"sw1(config)#", "\r", echo + b"sw1(config)#", "\r", b"end\r\nsw1#")
    terminal = await ntm.open(device)
    with ntm.stopwatch() as watch:
        reply = await terminal.write("vlan 10\nend")
    assert reply.status.endswith(f"state=prompt lines={reply.keys['lines']}]") and watch.seconds < 0.6


@in_virtual_time
async def test_a_log_line_after_the_prompt_then_a_key_and_ctrl_u(ntm):
    device = scripted(b"sw1#", 1.0, LOG_LINE, "q", b"q", "\x15", b"\b \b", "\r", b"show clock\r\n10:00\r\nsw1#")
    terminal = await ntm.open(device)
    await asyncio.sleep(2)
    assert (await terminal.write(key="q")).state == "input"
    assert (await terminal.write(key="ctrl-u")).state == "prompt"
    assert (await terminal.write("show clock")).output == ["10:00"]


@pytest.mark.parametrize("pause", [0.03, 0.7])
@pytest.mark.parametrize("echoed", [b"", b"ont d", b"ont delete 0 1"])
@in_virtual_time
async def test_an_alarm_and_a_repainted_prompt_do_not_end_the_reply(ntm, echoed, pause):
    refusal = b"ont delete 0 1\r\n  Failure: The ONT does not exist\r\nolt1#"
    device = scripted(b"olt1#", "\r", echoed + ALARM + b"olt1#", pause, refusal)
    reply = await (await ntm.open(device)).write("ont delete 0 1\nont add 0 1")
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("1", "1")
    assert device.received == b"ont delete 0 1\r"


@in_virtual_time
async def test_a_command_that_logs_does_not_stop_a_paste(ntm):
    device = scripted(b"sw1#", "\r", b"shutdown\r\n" + LOG + b"\r\nsw1#", "\r", b"end\r\nsw1#")
    assert "unsent" not in (await (await ntm.open(device)).write("shutdown\nend")).keys


@in_virtual_time
async def test_a_listing_of_the_log_is_paged(ntm):
    page, erasure = (LOG + b"\r\n") * 23 + b" --More-- ", b"\b" * 9 + b" " * 8 + b"\b" * 9
    device = scripted(b"sw1#", "\r", b"show log\r\n" + page, " ", erasure + page, " ", erasure + LOG + b"\r\nsw1#")
    reply = await (await ntm.open(device)).write("show log")
    assert (reply.state, reply.is_guess, reply.output) == ("prompt", False, [LOG.decode()] * 47)


@pytest.mark.parametrize(("waits_at", "answer"), [("sw1#", "show clock"), ("Reload? [confirm]", "y")])
@in_virtual_time
async def test_a_burst_of_logs_in_several_batches_refuses_no_write(ntm, waits_at, answer):
    terminal = await ntm.open(scripted(b"sw1#", "\r", f"go\r\n{waits_at}".encode(), answer, b"\r\nsw1#"))
    await terminal.write("go")
    burst = b"\r\n" + b"*Mar  1 10:00:01.123: %LINK-3-UPDOWN: port 1 went down\r\n" * 40
    ntm.links["host0"].deliver_batch(burst)
    assert not (await terminal.write(answer)).is_error
