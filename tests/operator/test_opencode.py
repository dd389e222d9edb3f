"""Real OpenCode, run from the config that `ntm config opencode` prints."""

import json
import os
import subprocess
import sys

import pytest

from ntm.demo.switch import PASSWORD, USER, mac_row
from ntm.server.tools import TOOLS
from tests.operator.opencode_run import SWITCH_PORT, tool_results
from tests.support.home import ROOT

LOGIN = {"host": "127.0.0.1", "port": SWITCH_PORT, "username": USER, "password_entry": "net/login"}
OPEN = ("open_session", LOGIN | {"host_key_policy": "accept_new"})
RELOAD = ("terminal_write_sensitive", {"data": "reload"})
NAMESPACES = (["unshare", "--net"], ["unshare", "--net", "--map-current-user", "--keep-caps"])


def succeeds(*argv):
    return subprocess.run(argv, capture_output=True).returncode == 0


def unavailable(reason):
    """In CI, a skip would only hide a broken set-up."""
    (pytest.fail if "CI" in os.environ else pytest.skip)(reason)


@pytest.fixture(scope="module")
def program():
    # The baseline build comes first, since the other one needs AVX2.
    builds = sorted((ROOT / ".tools" / "node_modules").glob("opencode-linux-*"), reverse=True)
    found = [build / "bin" / "opencode" for build in builds if "musl" not in build.name]
    return str(found[0]) if found else unavailable("tests/setup installs OpenCode where npm is on the PATH")


@pytest.fixture(scope="module")
def namespace():
    usable = (prefix for prefix in NAMESPACES if succeeds(*prefix, "true"))
    return next(usable, None) or unavailable("this user may not make a network namespace")


@pytest.fixture
def opencode(home, program, namespace):
    def run(*calls, then=None, flags=(), permission=None, save_s=0):
        config = json.loads(home.run("config", "opencode").stdout)
        config["permission"] |= permission or {}
        job = {
            "program": program,
            "config": config,
            "runs": [calls, then] if then else [calls],
            "flags": flags,
            "save_s": save_s,
        }
        ran = subprocess.run(
            [*namespace, sys.executable, "-m", "tests.operator.opencode_run"],
            input=json.dumps(job),
            env=home.environment | {"PATH": home.environment["PATH"] + ":/usr/sbin:/sbin"},
            cwd=ROOT,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        result = json.loads(ran.stdout)
        assert result["requests"], result["printed"]
        return result

    return run


def test_a_session_with_a_paged_listing_and_a_command_that_outlasts_the_call_limit(opencode, home):
    result = opencode(
        OPEN,
        ("terminal_write", {"data": "show mac address-table"}),
        ("terminal_write", {"data": "show mac address-table 5000"}),
        ("terminal_write", {"data": "write", "timeout": 120}),
        RELOAD,
        flags=["--auto"],
        save_s=75,
    )
    first, last = result["requests"][0], result["requests"][-1]
    assert {f"network-terminal_{name}" for name in TOOLS} <= {tool["function"]["name"] for tool in first["tools"]}
    instructions = (ROOT / "ntm" / "server" / "instructions.md").read_text().splitlines()[0]
    assert any(instructions in str(message["content"]) for message in first["messages"])
    opened, listing, longer, saved, reloading = (text.split("\n") for text in tool_results(last))
    assert "state=prompt" in opened[0] and opened[-1] == "sw1#"
    assert listing[1:] == ["show mac address-table", *map(mac_row, range(620)), "sw1#"]
    # OpenCode would cut the end off; ntm's own limit comes first, and keeps it.
    assert "omitted=" in longer[0] and longer[-2:] == [mac_row(4999), "sw1#"]
    assert "state=prompt" in saved[0] and saved[1:] == ["write", "[OK]", "sw1#"]
    assert "state=question" in reloading[0]
    assert PASSWORD not in json.dumps(result)


def test_a_second_run_resumes_a_slow_command_on_the_same_login(opencode, home):
    slow = ("terminal_write", {"data": "write", "timeout": 0})
    second_run = [("session_status", {}), ("open_session", {"resume": "", "timeout": 120})]
    result = opencode(OPEN, slow, then=second_run, flags=["--auto"], save_s=30)
    overview, resumed = tool_results(result["requests"][-1])
    assert overview.startswith("[sessions=0 detached=1]")
    assert "state=prompt" in resumed and resumed.split("\n")[1:] == ["write", "[OK]", "sw1#"]
    events = [json.loads(line)["event"] for line in (home.state / "audit.jsonl").read_text().splitlines()]
    assert events.count("secret") == 1 and result["commands"] == ["write"]


def test_the_ask_rule_stops_open_session(opencode, home):
    result = opencode(OPEN)
    assert "network-terminal_open_session" in result["printed"] and "auto-rejecting" in result["printed"]
    assert not (home.state / "audit.jsonl").exists()


def test_the_ask_rule_stops_a_sensitive_write_and_no_other(opencode):
    calls = OPEN, ("terminal_write", {"data": "show clock"}), RELOAD
    result = opencode(*calls, permission={"network-terminal_open_session": "allow"})
    assert "network-terminal_terminal_write_sensitive" in result["printed"] and "auto-rejecting" in result["printed"]
    assert result["commands"] == ["show clock"]
