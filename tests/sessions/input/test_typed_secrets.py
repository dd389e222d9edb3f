"""Text that is, or may be, a password stays out of the audit. In virtual time."""

import pytest

from ntm.demo.switch import Switch
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

WORD = "winter-garden"
UNKNOWN_LOG = b"\r\nlink 7 flaps\r\n"


@pytest.mark.parametrize(
    ("asked", "arguments"),
    [
        (b"Enter the magic word: ", {}),
        (b"Your credentials, please: ", {}),
        (b"Key> ", {}),
        (b"password#", {}),
        (b"Say friend ", {"force": True}),
        (b"Password: " + UNKNOWN_LOG * 9, {"force": True}),
        (b"Password: " + UNKNOWN_LOG * 9, {"force": True, "allow_plaintext_password": True}),
    ],
)
@in_virtual_time
async def test_a_password_at_an_unknown_prompt_is_not_audited(ntm, asked, arguments):
    device = scripted(b"sw1#", "go\r", b"go\r\n" + asked, "\r", b"\r\nsw1#")
    terminal = await ntm.open(device)
    await terminal.write("go", timeout=10)
    await terminal.write(WORD, **arguments)
    assert device.received == f"go\r{WORD}\r".encode() and WORD not in str(ntm.audit())
    assert ntm.audit()[-1]["outcome"] == "sent"


@in_virtual_time
async def test_nor_is_one_that_is_refused_or_entered_later(ntm):
    def asking():
        return scripted(b"sw1#", "\r", b"show x\r\nYour credentials, please: ", "\r", b"\r\nsw1#")

    read_only, terminal = await ntm.open(asking(), read_only=True), await ntm.open(asking())
    await read_only.write("show x")
    assert (await read_only.write(WORD)).error == "read_only"
    await terminal.write("show x")
    await terminal.write(WORD, enter=False)
    await terminal.write(key="enter")
    assert ntm.audit()[-1]["key"] == "enter" and WORD not in str(ntm.audit())


@in_virtual_time
async def test_an_answer_is_audited_once_the_device_has_echoed_it(ntm):
    device = scripted(b"sw1#", "go\r", b"go\r\nDestination filename [a]? ", "\r", b"backup.cfg\r\nsw1#")
    terminal = await ntm.open(device)
    await terminal.write("go")
    await terminal.write("backup.cfg")
    sent, echoed = ntm.audit()[-2:]
    assert (sent["data"], sent["echoed"], echoed["event"], echoed["data"]) == ("", False, "echo", "backup.cfg")


@pytest.mark.parametrize("text", [WORD, "cisco"])
@in_virtual_time
async def test_text_that_is_called_a_password_is_one_anywhere(ntm, text):
    terminal = await ntm.open(switch := Switch(privileged=True))
    reply = await terminal.write(text, allow_plaintext_password=True)
    assert switch.received == f"{text}\r".encode() and text not in reply.text + str(ntm.audit())
    assert [(record["event"], record.get("class")) for record in ntm.audit()[-2:]] == [
        ("secret", "change"),
        ("result", None),
    ]


@in_virtual_time
async def test_calling_a_command_a_password_gets_it_past_no_guard(ntm):
    terminal = await ntm.open(switch := Switch(privileged=True))
    assert (await terminal.write("reload", allow_plaintext_password=True)).error == "sensitive_command"
    read_only = await ntm.open(switch, read_only=True)
    refusal = await read_only.write(WORD, allow_plaintext_password=True)
    assert refusal.error == "read_only" and not switch.received and WORD not in refusal.text + str(ntm.audit())


@in_virtual_time
async def test_a_command_that_is_mistyped_at_a_password_prompt_stays_in_its_session(ntm):
    first = await ntm.open(Switch())
    await first.write("enable")
    await first.write("show version", allow_plaintext_password=True)
    assert "show version" not in str(ntm.audit())
    second = await ntm.open(Switch())
    assert (await second.write("show version")).lines[0] == "show version"
    assert ntm.audit()[-1]["data"] == "show version"
