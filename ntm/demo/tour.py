"""`ntm demo`: a model's calls, made by a real MCP client on the real server."""

import asyncio
import json
import os
import re
import shlex
import signal
import tempfile

import click
from mcp import Client, StdioServerParameters, types

from ntm.cli import client_config
from ntm.demo import ssh_server
from ntm.demo.switch import USER, Switch
from ntm.operator import daemons

_CHANGE = (
    "configure terminal\ninterface GigabitEthernet0/2\n description camera\n swtichport access vlan 20\n shutdown\nend"
)
# What each step shows, its call, and what its reply must hold.
_STEPS: list[tuple[str, str, dict[str, object], str]] = [
    ("One call for each command.", "terminal_write", {"data": "show clock"}, "state=prompt"),
    ("The device asks for a secret.", "terminal_write", {"data": "enable"}, "state=secret"),
    ("The model names it and never sees it.", "terminal_write_secret", {"entry": "keyring:demo/enable"}, "sw1#"),
    (
        "27 pages are turned and searched.",
        "terminal_write",
        {"data": "show mac address-table", "grep": "0000.0200"},
        "matches=1",
    ),
    ("The device's own secrets are masked.", "terminal_write", {"data": "show running-config"}, "<secret:2>"),
    ("A paste stops at the line that is rejected.", "terminal_write", {"data": _CHANGE}, "rejected=4 unsent=2"),
    ("Leave config mode.", "terminal_write", {"data": "end"}, "state=prompt"),
    ("What has changed?", "terminal_write", {"data": "show running-config", "diff": True}, "+  description camera"),
    (
        "Help is safe: no Enter follows, and the line is cleared.",
        "terminal_write",
        {"data": "reload ?"},
        "state=prompt",
    ),
    (
        "A destructive command needs a tool with its own approval.",
        "terminal_write",
        {"data": "reload"},
        "sensitive_command",
    ),
]


class _Surprise(Exception):
    pass


def run_demo(hold: bool) -> int:
    with tempfile.TemporaryDirectory(prefix="ntm-demo-") as home:
        try:
            return asyncio.run(_tour(home, hold))
        finally:
            daemons.dismiss()


async def _tour(home: str, hold: bool) -> int:
    # A home of its own keeps the user's policy, ssh config, audit and known hosts out of the demo.
    environment = {
        "HOME": home,
        "XDG_STATE_HOME": f"{home}/state",
        "NETWORK_MCP_CONFIG_DIR": home,
        "PYTHON_KEYRING_BACKEND": "ntm.demo.keyring_backend.DemoKeyring",
    }
    command = [*client_config.program(), "serve"]
    inherited = {
        name: os.environ[name]
        for name in ("XDG_RUNTIME_DIR", "NETWORK_MCP_RUNTIME_DIR", "PYTHONPATH")
        if name in os.environ
    }
    server = StdioServerParameters(command=command[0], args=command[1:], env=environment | inherited)
    async with await ssh_server.listen(Switch().serve) as switch, Client(server) as client:
        login = {
            "host": "127.0.0.1",
            "port": switch.get_port(),
            "username": USER,
            "password_entry": "keyring:demo/login",
        }
        login["host_key_policy"] = "accept_new"
        try:
            reply = await _call(
                client, "Log in to a simulated switch through ssh.", "open_session", login, "state=prompt"
            )
            session = {"session_id": re.findall(r"session=(\S+)", reply)[0]}
            for note, tool, arguments, expected in _STEPS:
                await _call(client, note, tool, session | arguments, expected)
            if hold:
                await _hold(session["session_id"], login, client_config.opencode(command, environment))
            await _call(client, "Hang up.", "close_session", dict(session), "state=closed")
        except _Surprise as error:
            click.echo(f"The demo stopped: {error}", err=True)
            return 1
    return 0


async def _call(client: Client, note: str, tool: str, arguments: dict[str, object], expected: str) -> str:
    shown = ", ".join(f"{name}={json.dumps(value)}" for name, value in arguments.items())
    click.secho(f"# {note}", dim=True)
    click.secho(f"> {tool}({shown})", bold=True)
    result = await client.call_tool(tool, arguments)
    reply = "\n".join(block.text for block in result.content if isinstance(block, types.TextContent))
    click.echo(f"{reply}\n")
    if expected not in reply:
        raise _Surprise(f"that reply lacks {expected!r}.")
    return reply


async def _hold(session_id: str, login: dict[str, object], config: dict[str, object]) -> None:
    stop, attach = asyncio.Event(), shlex.join([*client_config.program(), "attach", session_id])
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    click.echo(f"Watch the session from another terminal (Ctrl-T takes the keyboard):\n\n  {attach}\n")
    click.echo(f"Point OpenCode at the switch with this opencode.json:\n\n{json.dumps(config, indent=2)}\n")
    click.echo(f"Then ask the model to call open_session with {json.dumps(login)}.")
    click.echo("The enable secret is keyring:demo/enable. Ctrl-C ends the demo.")
    await stop.wait()
