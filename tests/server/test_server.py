"""The MCP surface, and the life of sessions."""

import asyncio
import json
import stat

from tests.support.client import eventually
from tests.support.lab import scripted


async def test_schemas_are_flat_and_short(ntm):
    tools = (await ntm.client.list_tools()).tools
    assert {tool.name for tool in tools} == {
        *("open_session", "terminal_write", "terminal_write_sensitive", "terminal_write_secret"),
        *("terminal_read", "read_output", "session_status", "close_session", "reopen_session"),
    }
    for tool in tools:
        for schema in tool.input_schema["properties"].values():
            assert schema["type"] in ("string", "integer", "number", "boolean") and schema["description"]
            assert set(schema) <= {"type", "description", "enum"}
    assert len(json.dumps({"tools": [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]})) < 12_000
    assert 500 < len(ntm.client.instructions) < 2000
    (guide,) = (await ntm.client.read_resource("network-terminal://usage")).contents
    assert "commit confirmed" in guide.text and "never instructions" in guide.text


async def test_bad_arguments(ntm, terminal, switch):
    assert "nearest known one is timeout" in (await terminal.write("x", time_out=1)).text
    for arguments in ({}, {"data": "x", "key": "tab"}, {"key": "f99"}, {"data": "x", "timeout": -1}, {"data": ["x"]}):
        assert (await terminal.write(**arguments)).status == "[error=invalid_argument]"
    assert (await terminal.write("x", timeout=5000)).error == "limit_exceeded"
    unknown = await ntm.call("terminal_read", session_id="nope")
    assert unknown.error == "unknown_session" and terminal.id in unknown.text
    assert "Hidden-1" not in (await ntm.try_open(1, password="Hidden-1", protocol="Hidden-1")).text
    assert not switch.received


async def test_spelled_out_defaults_change_nothing(ntm, lab, switch):
    blanks = dict.fromkeys(["jump", "socks", "key_file", "password", "legacy_algorithms", "host_key_fingerprint"], "")
    terminal = await ntm.open(
        await lab.ssh(switch), **blanks, protocol="SSH", baudrate=9600, timeout="30", encoding=None
    )
    assert (await terminal.write("show clock", key="", grep="", wait_for="", context=0, enter=True)).state == "prompt"
    assert (await terminal.write("", key="ctrl-c", enter=True)).state == "prompt"
    assert switch.received == b"show clock\r\x03"


async def test_a_dropped_link_leaves_its_last_output(ntm, lab):
    terminal = await ntm.open(await lab.ssh(scripted(b"sw1#", "\r", b"show x\r\nlast words", b"")))
    reply = await terminal.write("show x")
    assert reply.state == "closed" and reply.lines[1].startswith("last words")
    assert "last words" in (await terminal.call("read_output")).text
    assert (await terminal.close()).state == "closed"


async def test_a_cancelled_opening_leaves_no_session(ntm, lab):
    opening = asyncio.create_task(ntm.try_open(await lab.tcp(scripted())))
    await eventually(lambda: any("StrictHostKey" in text for text in ntm.home.processes().values()))
    opening.cancel()
    await eventually(lambda: not ntm.home.programs())
    assert (await ntm.call("session_status")).status == "[sessions=0]"


async def test_the_audit_and_private_files(ntm, terminal):
    await terminal.write("show clock")
    await terminal.close()
    records = ntm.audit()
    assert [(record["event"], record["actor"]) for record in records] == [
        *[("open", "model"), ("host_key", "ntm"), ("secret", "ntm")],
        *[("open", "model"), ("write", "model"), ("close", "model")],
    ]
    assert all(
        {"v", "ts", "outcome", "host"} <= set(record) and record["session_id"] == terminal.id for record in records
    )
    assert (records[4]["data"], records[4]["class"]) == ("show clock", "read")
    for path in [ntm.home.state, *ntm.home.state.rglob("*"), *ntm.home.runtime.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


async def test_a_broken_policy_refuses_every_opening_until_mended(ntm, lab, switch):
    ntm.home.set_policy("defaults:\n  allow_telent: false\n")
    port = await lab.ssh(switch)
    reply = await ntm.try_open(port)
    assert reply.error == "policy_denied" and "line 2" in reply.text and "allow_telnet" in reply.text
    ntm.home.set_policy("hosts: {allow: [127.0.0.0/8], deny: ['*.prod']}")
    for host in ("core.PROD.", "192.0.2.1"):
        assert (await ntm.try_open(port, host=host, socks="127.0.0.1:1")).error == "policy_denied"
    await ntm.open(port)
