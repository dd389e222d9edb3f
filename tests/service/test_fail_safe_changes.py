"""A change that draws text stops a paste or a fleet, unless the text is known to be harmless. In virtual time."""

import pytest

from ntm.dialects.files import load_rulebook
from tests.support.lab import scripted
from tests.support.virtual_ntm import in_virtual_time

STRANGE = "The wombat table is at rest"


def answering(*outputs, prompt="sw1(config)#", lines=("vlan 10", "shutdown", "end")):
    steps = [prompt.encode()]
    for line, output in zip(lines, [*outputs, "", "", ""], strict=False):
        steps += ["\r", "\r\n".join([line, *output.splitlines(), prompt]).encode()]
    return scripted(*steps)


@pytest.mark.parametrize(
    "refusal",
    [
        "% Specify remote-as or peer-group commands first",
        "BGP is already running; AS is 65010",
        "Must remove previous area config before changing ospf area",
        "% Configuring IP routing on a LAN subinterface is only allowed if that\nsubinterface is already configured",
        "expected closing brace (line 12 column 40)",
        "missing mandatory argument",
        "  Incorrect command:",
        "command authorization failed",
        "No such command.",
    ],
)
@in_virtual_time
async def test_a_refusal_is_known_by_its_form(ntm, refusal):
    terminal = await ntm.open(device := answering(refusal))
    reply = await terminal.write("vlan 10\nshutdown")
    assert (reply.keys["rejected"], reply.keys["unsent"]) == ("1", "1") and device.received == b"vlan 10\r"


@in_virtual_time
async def test_unknown_text_stops_a_paste_and_is_not_called_a_refusal(ntm):
    terminal = await ntm.open(device := answering("", STRANGE))
    reply = await terminal.write("vlan 10\nshutdown\nend")
    assert (reply.keys["unexpected"], reply.keys["unsent"]) == ("2", "1") and "rejected" not in reply.keys
    assert device.received == b"vlan 10\rshutdown\r"


@pytest.mark.parametrize(
    "notice",
    [
        "Enter configuration commands, one per line.  End with CNTL/Z.",
        "Building configuration...\n[OK]",
        "\n[edit]",
        "Success.",
        "% Access VLAN does not exist. Creating vlan 30",
        "%Warning: portfast should only be enabled on ports connected to a single\n host. Use with CAUTION",
        "Info: This operation may take a few seconds.",
        "Warning: The port cannot forward until the VLAN exists.",
        "*Mar  1 00:01:02.003: %LINK-3-UPDOWN: Interface Gi1, changed state to down",
    ],
)
@in_virtual_time
async def test_a_harmless_notice_does_not_stop_a_paste(ntm, notice):
    reply = await (await ntm.open(answering(notice))).write("vlan 10\nshutdown")
    assert not {"unexpected", "rejected", "unsent"} & reply.keys.keys()


@in_virtual_time
async def test_the_start_of_a_prompt_that_a_log_has_cut_is_no_unknown_text(ntm):
    log = b"\r\n*Mar  1 00:01:02.003: %LINK-3-UPDOWN: Interface Gi1, changed state to down\r\n"
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"vlan 10\r\nsw" + log + b"1#", "\r", b"end\r\nsw1#"))
    assert not {"unexpected", "unsent"} & (await terminal.write("vlan 10\nend")).keys.keys()


@pytest.mark.parametrize(
    ("output", "stop"),
    [(STRANGE, None), (f"{STRANGE}\nAnd so is the other", "unexpected"), ("% Invalid input: wombat", "rejected")],
)
@in_virtual_time
async def test_allow_output_passes_the_lines_that_it_matches_and_never_a_refusal(ntm, output, stop):
    reply = await (await ntm.open(answering(output))).write("vlan 10\nshutdown", allow_output="wombat")
    assert {"unexpected", "rejected"} & reply.keys.keys() == ({stop} if stop else set())
    assert ("unsent" in reply.keys) == bool(stop)


@in_virtual_time
async def test_a_bad_allow_output_is_refused_before_anything_is_sent(ntm):
    terminal = await ntm.open(device := answering())
    assert (await terminal.write("vlan 10", allow_output="(")).error == "invalid_argument" and not device.received


@in_virtual_time
async def test_without_stop_on_error_every_such_line_is_named(ntm):
    terminal = await ntm.open(answering(STRANGE, STRANGE))
    reply = await terminal.write("vlan 10\nshutdown\nend", stop_on_error=False)
    assert reply.keys["unexpected"] == "1,2" and "unsent" not in reply.keys


@pytest.mark.parametrize(("prompt", "line"), [("ops@host:~$ ", "make all"), ("sw1#", "show wombats")])
@in_virtual_time
async def test_a_shell_and_a_read_may_print_what_they_like(ntm, prompt, line):
    terminal = await ntm.open(answering(STRANGE, prompt=prompt, lines=(line, line)))
    assert not {"unexpected", "unsent"} & (await terminal.write(f"{line}\n{line}")).keys.keys()


@pytest.mark.parametrize(("allowed", "counts"), [(None, "ok=0 failed=3"), ("wombat", "ok=3 failed=0")])
@in_virtual_time
async def test_unknown_text_on_the_first_member_keeps_a_change_from_the_rest(ntm, allowed, counts):
    devices = [answering(STRANGE) for _ in range(3)]
    reply = await (await ntm.open(*devices)).write("vlan 10", allow_output=allowed)
    assert counts in reply.status and sum(bool(device.received) for device in devices) == (3 if allowed else 1)


@in_virtual_time
async def test_the_answer_to_a_change_goes_to_one_member_first(ntm):
    steps = [b"<sw1>", "\r", b"undo x\r\nContinue? [Y/N]:", "\r", b"y\r\nError: no\r\n<sw1>"]
    devices = [scripted(*steps) for _ in range(3)]
    group = await ntm.open(*devices)
    await group.write("undo x")
    await group.write("y", force=True)
    assert [device.received for device in devices] == [b"undo x\ry\r", b"undo x\r", b"undo x\r"]


@in_virtual_time
async def test_a_read_of_one_family_is_none_at_the_prompt_of_another(ntm):
    steps = [b"<sw1>", "\r", b"telnet r2\r\nops@r2> ", "\r", b"exit\r\n<sw1>", "\r", b"display version\r\n<sw1>"]
    terminal = await ntm.open(scripted(*steps), read_only=True)
    await terminal.write("telnet r2")
    assert (await terminal.write("display version")).error == "read_only"
    await terminal.write("exit")
    assert (await terminal.write("display version")).state == "prompt"


@pytest.mark.parametrize(
    ("family", "greeting", "is_read"),
    [
        ("", "sw1#", True),
        ("family: {prompts: ['acme\\d#']}", "sw1#", False),
        ("family: {prompts: ['acme\\d#']}", "acme1#", True),
        ("family: {banners: ['AcmeOS']}", "Welcome to AcmeOS\r\nsw1#", True),
        ("family: {banners: ['AcmeOS']}", "Welcome\r\nsw1#", False),
    ],
)
@in_virtual_time
async def test_a_users_dialect_permits_within_its_family_or_else_everywhere(ntm, tmp_path, family, greeting, is_read):
    (tmp_path / "dialects").mkdir()
    (tmp_path / "dialects/acme.yml").write_text(f"{family}\ncommands: {{read: [peek]}}\n")
    ntm.rules = load_rulebook(tmp_path)
    prompt = greeting.rpartition("\n")[2]
    terminal = await ntm.open(scripted(greeting.encode(), "\r", f"peek\r\n{prompt}".encode()), read_only=True)
    assert (await terminal.write("peek")).error == (None if is_read else "read_only")
