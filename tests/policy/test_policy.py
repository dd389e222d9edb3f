import asyncio
import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.connect.address import parse_address
from ntm.errors import NtmError
from ntm.policy import rules
from ntm.policy.settings import Policy, load_policy
from ntm.yaml_file import FileError

TEXT = """\
# запрет
defaults:
  allow_telnet: false
hosts:
  deny: [10.10, "*.Prod", 192.0.2.0/24]
runtime:
  io_timeout: 10
"""


def load(folder, content, name="policy.yml"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_policy(folder)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.upper(),
        TEXT.replace("false", "No"),
    ],
)
@pytest.mark.parametrize("name", ["policy.yml", "Policy.YAML"])
def test_a_file_as_users_save_it(tmp_path, content, name):
    policy = load(tmp_path, content, name)
    assert (policy.defaults.allow_telnet, policy.runtime.io_timeout) == (False, 10)
    assert policy.hosts.deny == ["10.10", "*.prod", "192.0.2.0/24"]


@pytest.mark.parametrize("content", ["", "# nothing\n", "defaults:\n", "---\n"])
def test_an_empty_file_gives_the_defaults(tmp_path, content):
    assert load(tmp_path, content) == Policy()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("defaults:\n  allow_telnet: maybe", "line 2: defaults.allow_telnet"),
        ("defaults:\n  allow_telnet:", "line 2"),
        ("defaults:\n  confirm_commands:", "line 2"),
        ("\nallow_telnet: false", "line 2: unknown key"),
        ("hosts:\n  allow:\n", "line 2.*for none"),
        ("hosts:\n  deny: [a]\n  deny: [b]", "line 3.*twice"),
        ("hosts:\n  deny:\n  - a\n  - 10.0.0.0/33", "line 4"),
        ("hosts:\n  deny: [10.0.0.1-10.0.0.9]", "line 2.*network"),
        ("hosts:\n  deny: ['core1:22']", "line 2.*network"),
        *[
            (f"hosts:\n  deny: ['{rule}']", "line 2")
            for rule in ("!core*", ".prod", "10.0.0.", "10.0.0.[1-50]", "[::1]")
        ],
        ("secrets:\n  prod/: [a]", "line 2.*net/"),
        ("hosts:\n  allow: [*]", "line 2.*quote"),
        ("defaults:\n\tallow_telnet: false", "line 2.*spaces"),
        ("runtime: {io_timeout: -1}", "line 1"),
        ("runtime: {audit_file: audit.jsonl}", "start the path"),
        ("- a", "key: value"),
        ("hosts: &a {allow: *a}", "policy.yml"),
        ("# запрет".encode("cp1251"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, complaint):
    with pytest.raises(FileError, match=complaint):
        load(tmp_path, content)


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "0x7f000001", "2130706433", "::ffff:127.0.0.1", "localhost"])
@pytest.mark.parametrize("rule", ["127.0.0.0/8", "127.0.0.*", "127.0.0.1"])
def test_no_spelling_of_an_address_escapes_a_rule(host, rule):
    policy = Policy.model_validate({"hosts": {"deny": [rule]}})
    identity = asyncio.run(rules.identify(policy, host, host, resolved_here=True))
    with pytest.raises(NtmError, match=r"hosts\.deny"):
        rules.check_host(policy, identity, "the target")


@given(st.text("a1.:@[]%-$ \n'\\", max_size=12))
def test_an_address_is_refused_or_harmless(text):
    try:
        host, _, user = parse_address(text, "host")
    except NtmError as error:
        assert error.code == "invalid_argument"
    else:
        assert not set(host + (user or "")) & set("$ \n'[]") and not host.startswith("-")


def test_address_forms():
    assert parse_address("ops@corp@[2001:db8::1]:2222", "jump") == ("2001:db8::1", 2222, "ops@corp")
    assert parse_address("admin+ct@2001:db8::1", "host") == ("2001:db8::1", None, "admin+ct")


def test_check_fails_on_a_config_folder_that_is_not_there(home):
    result = home.run("check", "--config-dir", "/no/such")
    assert result.returncode == 1 and "FAIL  policy    The config folder /no/such does not exist" in result.stdout


def test_an_address_glob_denies_a_name_that_it_would_not_allow():
    host = rules.Identity(("10.0.0.1.example.net",))
    for hosts, complaint in (({"deny": ["10.0.0.*"]}, "deny covers"), ({"allow": ["10.0.0.*"]}, "allow does not")):
        with pytest.raises(NtmError, match=complaint):
            rules.check_host(Policy.model_validate({"hosts": hosts}), host, "the target")
