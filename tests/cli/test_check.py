"""`ntm check`: each finding, and its remedy."""

import json

import pytest

OPEN, SENSITIVE = "network-terminal_open_session", "network-terminal_terminal_write_sensitive"
SERVER = {"mcp": {"network-terminal": {"type": "local", "command": ["/opt/bin/ntm", "serve"]}}}
DIALECT = """
errors: ['^Nope, ']
examples:
  errors: ['Nope, not that']
"""


@pytest.fixture
def home(home):
    home.environment["PYTHON_KEYRING_BACKEND"] = "ntm.demo.keyring_backend.DemoKeyring"
    return home


def check(home, *arguments, status=0):
    """The findings by subject, each as `LEVEL text`."""
    result = home.run("check", *arguments)
    assert (result.returncode, result.stderr) == (status, ""), result.stdout
    findings = {}
    for row in result.stdout.replace("\n" + " " * 16, " ").splitlines():
        subject = row[6:16].strip()
        findings[subject] = f"{findings.get(subject, '')}{row[:4].strip()} {row[16:]}\n"
    return findings


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))


def test_a_complete_install(home):
    write(home.path / ".config/opencode/opencode.json", home.run("config").stdout)
    findings = check(home)
    assert {"policy", "audit", "ssh", "telnet", "picocom", "pass", "keyring", "opencode"} <= set(findings)
    assert all(text.startswith("ok ") for text in findings.values()), findings
    assert not home.state.exists()


def test_each_missing_piece_has_its_remedy(home):
    home.environment |= {"PATH": str(home.path), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    home.set_policy("runtime: {legacy_ssh_binary: /nowhere/ssh1}")
    findings = check(home)
    for subject, remedy in {
        "ssh": "apt install openssh-client",
        "telnet": "apt install inetutils-telnet",
        "picocom": "apt install picocom",
        "pass": "apt install pass",
        "keyring": "gnome-keyring",
        "old ssh": "apt install openssh-client-ssh1",
        "opencode": "ntm config opencode",
    }.items():
        assert findings[subject].startswith("warn") and remedy in findings[subject]


async def test_on_a_terminal_no_word_is_broken(home, seat):
    home.environment["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    terminal = seat("check", columns=100, rows=50)
    assert await terminal.exit_status() == 0
    assert terminal.text.split() == home.run("check").stdout.split()


def test_an_old_ssh_and_no_password_store(home):
    home.add_program("ssh", "echo 'OpenSSH_7.4p1, OpenSSL 1.0.2k' >&2")
    home.environment["PASSWORD_STORE_DIR"] = str(home.path)
    findings = check(home)
    assert "Install OpenSSH 8.4" in findings["ssh"] and "pass init" in findings["pass"]


def test_a_telnet_is_judged_by_running_it(home, netkit_telnet):
    home.add_program("telnet", f'exec {netkit_telnet} "$@"')
    assert check(home)["telnet"].startswith("ok")
    home.add_program("telnet", "echo \"telnet: invalid option -- 'E'\" >&2; exit 1")  # as BusyBox's does
    finding = check(home)["telnet"]
    assert finding.startswith("warn") and "bin/telnet cannot turn its escape key off" in finding


def test_a_policy_is_shown_as_it_was_understood(home):
    write(home.path / "lab" / "policy.yml", "defaults: {allow_telnet: no}")
    finding = check(home, "--config-dir", "lab")["policy"]
    assert finding == f"ok {home.path}/lab/policy.yml defaults.allow_telnet: False\n"


def test_a_broken_policy_is_named_with_its_line(home):
    home.set_policy("defaults:\n  allow_serial: true\n  alow_telnet: false\n")
    finding = check(home, status=1)["policy"]
    assert finding.startswith("FAIL") and "alow_telnet" in finding and ("line 3" in finding or ":3" in finding)


def test_an_audit_that_cannot_be_written(home):
    write(home.path / "file", "")
    home.set_policy("runtime: {audit_file: ~/file/audit.jsonl}")
    assert check(home, status=1)["audit"].startswith(f"FAIL {home.path}/file is in the way")


def test_a_good_dialect(home):
    write(home.config / "dialects" / "mine.yml", DIALECT)
    finding = check(home)["dialects"]
    assert finding.startswith("ok") and ", 1 in " in finding


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (DIALECT.replace("not that", "").replace("'Nope, '", "'Fine'"), "'Fine' is not taken for an error"),
        ("errors: ['(unclosed']", "mend the pattern '(unclosed'"),
        ("erors: []", "erors"),
        ("errors: [", "mine.yml"),
        ("errors: ['.']", "is taken for an error"),  # it breaks the built-in examples
    ],
)
def test_a_broken_dialect(home, text, complaint):
    write(home.config / "dialects" / "mine.yml", text)
    finding = check(home, status=1)["dialects"]
    assert complaint in finding and all(row.startswith("FAIL") for row in finding.splitlines())


@pytest.mark.parametrize(
    ("settings", "unguarded"),
    [
        ({}, [OPEN, SENSITIVE]),
        ({"permission": {OPEN: "ask"}}, [SENSITIVE]),
        ({"permission": {OPEN: "ask", SENSITIVE: "deny"}}, []),
        ({"permission": "ask"}, []),
        ({"permission": {"network-terminal_*": {"*": "ask"}}}, []),
        ({"permission": {OPEN: "ask", SENSITIVE: "ask", "*": "allow"}}, [OPEN, SENSITIVE]),
        ({"permission": "ask", "agent": {"build": {"permission": {OPEN: "allow"}}}}, [OPEN]),
    ],
)
def test_the_ask_rules(home, settings, unguarded):
    write(home.path / ".config/opencode/opencode.json", SERVER | settings)
    finding = check(home)["opencode"]
    assert [tool for tool in (OPEN, SENSITIVE) if f'Add "{tool}": "ask"' in finding] == unguarded
    assert finding.startswith("warn" if unguarded else "ok")


def test_a_projects_config_with_comments_overrides_the_users(home):
    write(home.path / ".config/opencode/opencode.json", home.run("config").stdout)
    write(home.path / "opencode.jsonc", f'{{"$schema": "a://b", // why\n"permission": {{"{OPEN}": "allow",}},}}')
    finding = check(home)["opencode"]
    assert OPEN in finding and SENSITIVE not in finding


def test_the_rules_must_name_the_key_that_the_server_has(home):
    config = json.loads(home.run("config").stdout)
    write(home.path / "opencode.json", config | {"mcp": {"my.net": config["mcp"]["network-terminal"]}})
    assert 'Add "my_net_open_session": "ask"' in check(home)["opencode"]


@pytest.mark.parametrize("config", ["{", "[]", {"mcp": ["ntm"]}, SERVER | {"permission": 1}, SERVER | {"agent": [1]}])
def test_a_broken_opencode_config(home, config):
    write(home.path / "opencode.json", config)
    finding = check(home)["opencode"]
    assert finding.startswith("warn") and "opencode.json" in finding
