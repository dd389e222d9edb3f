"""How a daemon starts, is found, and ends."""

import asyncio
import contextlib
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ntm.daemon.life import IDLE_S, IdleTimer
from ntm.demo.switch import USER, Switch
from ntm.policy.settings import Policy
from ntm.service.hub import Hub
from tests.support.client import eventually, serving
from tests.support.home import DAEMON, NTM, ROOT, PassStore
from tests.support.lab import scripted
from tests.support.listing import listed, until_detached
from tests.support.raw_client import raw_serving
from tests.support.seat import run
from tests.support.virtual_ntm import in_virtual_time


def daemons(home):
    return [pid for pid, text in home.processes().items() if DAEMON in text]


def ancestors(pid):
    while pid := int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1]):
        yield pid


@pytest.fixture
def other_install(folder):
    """The environment in which `ntm` is a copy of this one."""
    for part in ("ntm", "wrappers"):
        shutil.copytree(ROOT / part, folder / "copy" / part)
    return {"PYTHONPATH": str(folder / "copy")}


async def test_fronts_that_start_at_once_get_one_daemon_that_is_nobodys_child(home):
    async with contextlib.AsyncExitStack() as stack:
        starting = [stack.enter_async_context(raw_serving(home, PROVIDER_KEY="Zq4-provider")) for _ in range(6)]
        fronts = [ntm.client.front.pid for ntm in await asyncio.gather(*starting)]
        (daemon,) = daemons(home)
        assert not set(ancestors(daemon)) & set(fronts) and os.getsid(daemon) != os.getsid(fronts[0])
        assert os.readlink(f"/proc/{daemon}/cwd") == "/" and "Zq4-provider" not in home.processes()[daemon]


async def test_the_front_imports_neither_mcp_nor_the_loop(home):
    async with raw_serving(home, PYTHONPROFILEIMPORTTIME="1") as ntm:
        assert await ntm.client.end() == 0
        printed = (await ntm.client.front.stderr.read()).decode()
    modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in printed.splitlines()}
    assert "socket" in modules and not modules & {"mcp", "mcp_types", "pydantic", "asyncio", "click"}


async def test_each_client_has_its_own_environment_folder_and_policy(home, ntm, lab, folder):
    switch = Switch(privileged=True)
    port, other = await lab.ssh(switch), folder / "other"
    store = PassStore(other, {"net/login": "Wq8-wrong-store"})
    (other / "policy.yml").write_text("defaults: {allow_changes: false}")
    (other / "read.txt").write_text("show version")
    (home.project / "read.txt").write_text("show clock")
    own = {"NETWORK_MCP_CONFIG_DIR": ".", "XDG_STATE_HOME": "state"}
    try:
        async with raw_serving(home, "env", "-C", str(other), **own) as second:
            async with raw_serving(home, **store.environment) as third:
                assert (await third.try_open(port)).error == "auth_failed"
            limited, free = await second.open(port), await ntm.open(port)
            assert (await limited.write("configure terminal")).error == "read_only"
            await limited.write(file="read.txt")
            await free.write(file="read.txt")
            assert (await free.write("configure terminal")).state == "prompt"
            assert len(daemons(home)) == 1
    finally:
        store.stop_agent()
    assert switch.commands == ["show version", "show clock", "configure terminal"]
    audit = (other / "state" / "network-terminal-mcp" / "audit.jsonl").read_text()
    assert limited.id in audit and free.id not in audit


async def open_every_kind(ntm, lab, switch):
    jump = {"jump": f"{USER}@127.0.0.1:{await lab.sshd()}", "jump_password_entry": "net/login"}
    await ntm.open(await lab.ssh(switch), **jump)
    await ntm.open(await lab.ssh(switch), legacy_algorithms="all")
    await ntm.open(await lab.tcp(switch), protocol="console", allow_telnet=True, **jump)
    await ntm.open(None, host=await lab.serial(scripted(0.5, b"sw1#")), protocol="serial", allow_serial=True)
    waiting = asyncio.create_task(ntm.try_open(await lab.tcp(scripted())))
    children = Path(f"/proc/{ntm.home.server_pid()}/task").glob
    await eventually(lambda: sum(len(path.read_text().split()) for path in children("*/children")) == 5)
    return waiting


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
async def test_with_no_linger_no_child_outlives_its_client(home, lab, switch, ending):
    home.set_policy("defaults: {serial_devices: [/dev/pts/*]}\nruntime: {legacy_ssh_binary: ssh1, linger: 0}")
    async with raw_serving(home) as ntm:
        waiting = await open_every_kind(ntm, lab, switch)
        assert await ntm.client.end(ending) == (-ending if ending == signal.SIGKILL else 0)
    await eventually(lambda: not home.programs() and waiting.done())
    await eventually(lambda: [path.name for path in home.runtime.glob("ntm/*/*")] == ["control.sock"])


@pytest.mark.parametrize("ending", ["ntm stop", signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP])
async def test_nothing_outlives_the_daemon_and_the_next_start_is_clean(home, lab, switch, ending):
    home.set_policy("defaults: {serial_devices: [/dev/pts/*]}\nruntime: {legacy_ssh_binary: ssh1}")
    async with raw_serving(home) as ntm:
        await open_every_kind(ntm, lab, switch)
        if ending != "ntm stop":
            os.kill(home.server_pid(), ending)
        if ending in ("ntm stop", signal.SIGSTOP):
            assert (await run(home, "stop")).stdout.startswith("Stopped 1 daemon(s)")
            assert not daemons(home) and not list(home.runtime.glob("ntm/*"))
        assert await ntm.client.front.wait() == 1
        assert b"The daemon has ended" in await ntm.client.front.stderr.read()
    await eventually(lambda: not home.processes())
    async with serving(home) as ntm:
        assert (await ntm.call("session_status")).status == "[sessions=0]"
        assert len(list(home.runtime.glob("ntm/*"))) == 1


def test_stop_with_nothing_running(home):
    result = home.run("stop")
    assert (result.returncode, result.stdout) == (0, "Nothing was running.\n")


async def test_stop_leaves_another_runtime_folder_alone(home, ntm, terminal, folder):
    elsewhere = home.environment | {"NETWORK_MCP_RUNTIME_DIR": str(folder / "elsewhere")}
    assert b"Nothing" in subprocess.check_output([NTM, "stop"], env=elsewhere)
    assert (await terminal.write("show clock")).state == "prompt"


@pytest.mark.parametrize("finder", ["ls", "client", "stop"])
async def test_a_deleted_runtime_folder_hides_nothing(home, lab, switch, finder):
    async with serving(home) as ntm:
        terminal = await ntm.open(await lab.ssh(switch))
    shutil.rmtree(home.runtime)
    if finder == "ls":
        assert list(await listed(home)) == [terminal.id]
    elif finder == "client":
        async with serving(home) as ntm:
            assert (await (await ntm.resume(terminal.id)).write("show clock")).state == "prompt"
    else:
        assert "ended 1 session" in (await run(home, "stop")).stdout
        await eventually(lambda: not home.processes())


async def test_an_upgrade_brings_a_new_daemon_and_the_old_sessions_stay_within_reach(home, lab, other_install, seat):
    async with serving(home, **other_install) as ntm:
        old = await ntm.open(await lab.ssh(Switch(hostname="old")))
    await until_detached(home, old.id)
    with Path(other_install["PYTHONPATH"], "ntm", "keys.py").open("a") as file:
        file.write("# the next release\n")
    async with serving(home, **other_install) as ntm:
        new = await ntm.open(await lab.ssh(Switch()))
        sessions = await listed(home)
        assert sessions[old.id]["server_pid"] != sessions[new.id]["server_pid"]
        assert "before an upgrade" in (await ntm.call("open_session", resume=old.id)).text
        await seat("attach", old.id).shows("old>")
        assert (await run(home, "stop")).stdout == "Stopped 2 daemon(s), and ended 2 session(s).\n"


async def test_a_daemon_that_cannot_start_is_reported(home, other_install):
    Path(other_install["PYTHONPATH"], "ntm", "daemon", "life.py").write_text("import a_module_that_is_missing")
    home.environment |= other_install
    result = subprocess.run([NTM, "serve"], env=home.environment, input="", capture_output=True, text=True)
    assert result.returncode == 1 and str(home.state / "server.log") in result.stderr
    assert "a_module_that_is_missing" in (home.state / "server.log").read_text()


@in_virtual_time
async def test_the_daemon_ends_some_minutes_after_its_last_client_and_session(ntm):
    ended = asyncio.Event()
    timer = IdleTimer(lambda: ntm.hub.is_empty, ended.set)
    ntm.hub = Hub(ntm.dial, timer.restart)
    client = await ntm.successor()
    client.policy = Policy(runtime={"linger": 1000})
    await asyncio.sleep(2 * IDLE_S)
    await client.open(Switch())
    await client.service.leave()
    with ntm.stopwatch() as watch:
        await ended.wait()
    assert watch.seconds == pytest.approx(1000 + IDLE_S)


async def test_a_daemon_that_is_out_of_descriptors_neither_spins_nor_floods_its_log(home, terminal):
    pid = home.server_pid()
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, limits[1]))

    def processor_s():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    before = processor_s()
    assert "does not answer" in (await run(home, "ls")).stderr
    assert processor_s() - before < 0.5  # of the 3 s that it has waited
    resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
    assert terminal.id in await listed(home) and (home.state / "server.log").stat().st_size < 1000


def test_the_log_is_bounded_while_the_daemon_runs(home):
    program = "from ntm.daemon.log_file import *; start_logging()\nfor _ in range(900): logging.error('x' * 10_000)"
    subprocess.run([sys.executable, "-c", program], env=home.environment, check=True)
    assert 0 < (home.state / "server.log").stat().st_size < 4.1 * 2**20
