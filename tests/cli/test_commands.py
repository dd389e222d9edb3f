"""Help, `ntm config` and `ntm demo`."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from ntm import __version__
from ntm.cli.main import main
from ntm.server.tools import TOOLS
from tests.support.client import Ntm, serving
from tests.support.home import NTM, ROOT
from tests.support.lab import make_key
from tests.support.seat import piped, run


@pytest.mark.parametrize("command", sorted(main.commands))
def test_every_command_has_help_and_is_in_the_manual(home, command):
    result = home.run(command, "--help")
    assert result.returncode == 0 and result.stdout.startswith(f"Usage: ntm {command}")
    assert f"`ntm {command}" in (ROOT / "docs" / "operating.md").read_text()


def test_ntm_alone_lists_the_commands(home):
    listing = home.run().stdout
    assert all(f"\n  {command} " in listing for command in main.commands)
    assert home.run("atach").returncode == 2


@pytest.mark.parametrize("program", [[NTM], [Path(NTM).with_name("network-terminal-mcp")], [sys.executable, "-mntm"]])
def test_version(home, program):
    assert subprocess.check_output([*program, "--version"], env=home.environment, text=True) == f"ntm {__version__}\n"


def test_config_for_opencode(home):
    config = json.loads(home.run("config").stdout)
    assert config == json.loads(home.run("config", "opencode").stdout)
    assert config["mcp"] == {"network-terminal": {"type": "local", "command": [NTM, "serve"], "enabled": True}}
    assert config["permission"] == {
        "network-terminal_open_session": "ask",
        "network-terminal_terminal_write_sensitive": "ask",
    }


def started_in(home, servers):
    """The SDK's client passes on only PATH, HOME and a few like them."""
    server = servers["network-terminal"]
    return server | {"env": {"HOME": str(home.path), **server["env"]}}


async def test_config_for_other_clients_carries_the_agent_and_the_store(home, lab, switch):
    key = make_key(lab.folder / "key")
    home.environment |= {"SSH_AUTH_SOCK": await lab.agent(key), "DBUS_SESSION_BUS_ADDRESS": "unix:path=/no/bus"}
    home.environment |= {"XDG_CONFIG_HOME": str(home.path / "never made"), "PROVIDER_KEY": "Zq4-provider"}
    printed = home.run("config", "mcpServers").stdout
    assert "unix:path=/no/bus" in printed and "Zq4-provider" not in printed
    async with Client(StdioServerParameters(**started_in(home, json.loads(printed)["mcpServers"]))) as client:
        ntm = Ntm(client, home)
        assert (await ntm.try_open(await lab.sshd(key=key), password_entry=None)).state == "prompt"
        assert (await ntm.try_open(await lab.ssh(switch))).state == "prompt"


async def test_a_config_folder_that_does_not_exist_opens_nothing(home, lab, switch):
    port, typo = await lab.ssh(switch), home.path / "lba"
    async with serving(home, NETWORK_MCP_CONFIG_DIR=str(typo)) as ntm:
        reply = await ntm.try_open(port)
        assert reply.error == "policy_denied" and f"{typo} does not exist" in reply.text
        typo.mkdir()
        assert (await ntm.try_open(port)).state == "prompt"
    assert home.run("serve", "--config-dir", "").returncode == 2


def test_only_the_default_config_folder_may_be_missing(home):
    home.config.rmdir()
    assert home.run("check").returncode == 0
    home.config.symlink_to(home.path / "not mounted")
    assert home.run("check").returncode == 1


async def test_config_for_other_clients_starts_a_server_with_the_same_policy(home, lab, switch):
    (home.path / "lab").mkdir()
    (home.path / "lab" / "policy.yml").write_text("hosts: {deny: ['*']}")
    server = json.loads(home.run("config", "mcpservers", "--config-dir", "lab").stdout)["mcpServers"]
    async with Client(StdioServerParameters(**started_in(home, server), cwd="/")) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == set(TOOLS)
        result = await client.call_tool("open_session", {"host": "127.0.0.1", "port": await lab.ssh(switch)})
    assert result.content[0].text.startswith("[error=policy_denied]")


async def test_the_held_demo_can_be_watched_and_leaves_nothing(home, seat):
    home.environment["TMPDIR"] = str(scratch := home.path / "tmp")
    scratch.mkdir()
    async with piped(home, "demo", "--hold") as demo:
        await demo.shows("Ctrl-C ends the demo")
        watcher = seat(*re.search(rf"{NTM} (attach \S+)", demo.text)[1].split())
        await watcher.is_at("demo-sw1#")
        await watcher.take()
        watcher.type("show version\r")
        await watcher.shows("ntm simulated switch")
        demo.process.send_signal(signal.SIGINT)
        assert await demo.exit_status() == 0
    assert await watcher.exit_status() == 0
    assert (await run(home, "ls")).stdout == "No live sessions.\n"
    assert not home.state.exists() and not list(scratch.iterdir())
