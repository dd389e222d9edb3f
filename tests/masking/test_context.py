"""Secrets that only the lines around them give away: known values, and lines that a message has cut."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.masking import vault
from ntm.masking.known_values import KnownValues
from tests.support.printing import pieces_in, printed
from tests.support.wire import SPLITS, Wire

SECRET = "Zx9qWv7kLp2m"
LOG = "*Mar  1 10:00:01.123: %LINK-3-UPDOWN: Interface Gi0/1, changed state to down"
LINES = [
    f"snmp-server community {SECRET} RO",
    f"enable secret 9 $9${SECRET}",
    f"ip msdp password peer 192.0.2.1 7 {SECRET}",
    f"snmp-server host 192.0.2.1 version 2c {SECRET}",
    f"add name=u1 password={SECRET} service=pppoe",
    f"  Shared secret: {SECRET}",
]
PASSAGES = [
    f'  "name": "password",\n  "value": "{SECRET}"',
    f"<name>password</name>\n<value>{SECRET}</value>",
    f"<password>\n  {SECRET}\n</password>",
    f"-----BEGIN PRIVATE KEY-----\nabcdabcd\n{SECRET}\n-----END PRIVATE KEY-----",
    f"password: |\n  first\n  {SECRET}",
    f"/snmp community\nadd name={SECRET}",
    f"config system snmp community\n    edit 1\n        set name {SECRET}\nend",
    f"Name    Password        Age\n----    --------        ---\nops     {SECRET}    12",
    f"add name=u1 password=\\\n    {SECRET} service=pppoe",
    f"add name=u1 password={SECRET[:6]}\\\n    {SECRET[6:]} service=pppoe",
    f"Community Name  View Name   Access Right\n--------------  ---------   ------\n{SECRET}    all         read_only",
    f"    enabled: yes\n    trap-community: {SECRET}",
    f"NAME    PASSWORD\nlab     x\nops     {SECRET}",
]


@pytest.mark.parametrize("split", SPLITS)
def test_a_value_stays_masked_wherever_its_host_prints_it(split):
    wire = printed(f"snmp-server community {SECRET} RO\nsnmp-server community public RO", split)
    wire.run("show", f"show\r\n192.0.2.1  {SECRET}  v2c\r\n/{SECRET}@10\r\nthe public side\r\nsw1#")
    assert wire.output == ["192.0.2.1  <secret:1>  v2c", "/<secret:1>@10", "the public side"]
    assert not pieces_in(wire.everything, [SECRET])


def test_a_value_that_was_typed_is_known_too():
    wire = Wire().at("sw1#")
    wire.run("snmp-server community Netw0rk1 RO", "snmp-server community Netw0rk1 RO\r\nsw1#")
    wire.run("show", "show\r\nNetw0rk1 polls Netw0rk12\r\nsw1#")
    assert wire.output == ["<secret:1> polls Netw0rk12"]


def test_another_host_may_print_the_same_text():
    store = vault.Vault()
    store.token(SECRET, "a")
    assert list(store.printed_by("a").find(SECRET)) == [(0, len(SECRET))] and not store.printed_by("b")


def test_forgotten_values_leave_nothing_behind(monkeypatch):
    monkeypatch.setattr(vault, "_MAX_PRINTED_CHARACTERS", 500)
    store = vault.Vault()
    for number in range(50):
        store.token(f"{SECRET}{number}", f"host{number // 2}")
    assert not store.printed_by("host0") and store.printed_by("host24")


@given(st.lists(st.lists(st.text("abC1-", min_size=5, max_size=15), max_size=4), max_size=6))
def test_known_values_are_found_in_whatever_batches_they_came(batches):
    known = KnownValues()
    for count, batch in enumerate(batches, 1):
        for value in batch:
            known.add(value)
        for value in (value for earlier in batches[:count] for value in earlier):
            assert (2, 2 + len(value)) in known.find(f"x {value} y")


@pytest.mark.parametrize("split", ["whole", 1])
@pytest.mark.parametrize("message", [f"\r\n{LOG}\r\n", f"\r\n\r\n{LOG}\r\n{LOG}\r\n", f"{LOG}\r\n", f"\r\n{LOG}"])
@pytest.mark.parametrize("line", LINES)
def test_a_message_may_cut_a_line_at_any_byte(line, message, split):
    for cut in range(len(line) + 1):
        wire = Wire(split).at("sw1#")
        wire.run("show", f"show\r\n{line[:cut]}{message}{line[cut:]}\r\nsw1#")
        assert not pieces_in(wire.everything, [SECRET]), wire.lines
        assert any("%LINK-3-UPDOWN: Interface Gi0/1, changed state" in shown for shown in wire.lines)


@pytest.mark.parametrize("message", [f"\n{LOG}\n", f"\n\n{LOG}\n{LOG}\n", f"{LOG}\n"])
@pytest.mark.parametrize("text", PASSAGES)
def test_a_message_may_cut_the_lines_that_announce_a_secret_at_any_byte(text, message):
    shown = [printed(f"{text[:cut]}{message}{text[cut:]}").everything for cut in range(len(text) + 1)]
    leaks = [text[:cut] for cut, all_of_it in enumerate(shown) if pieces_in(all_of_it, [SECRET])]
    assert not leaks, leaks


@pytest.mark.parametrize("before", ["<redacted>", "<secret:1>", "Stored-Lab-Passw0rd-2027", "St0r3d"])
def test_what_is_replaced_in_a_row_moves_no_column(before):
    wire = Wire(stored=("Stored-Lab-Passw0rd-2027", "St0r3d")).at("sw1#")
    width = len(before) + 2
    rows = [f"{'Name':{width}}{'Role':{width}}Password  Age", f"{before}  {before}  cisco     12"]
    wire.run("show", "show\r\n" + "\r\n".join(rows) + "\r\nsw1#")
    assert "cisco" not in wire.everything and wire.output[-1].endswith(">     12")


def test_any_number_of_look_alikes_show_as_they_are():
    lines = [f"a <secret:{number}>" for number in range(5000)]
    assert printed("\n".join(lines)).output == lines


def test_a_message_deep_inside_a_long_reply_cuts_off_no_secret():
    rows = "a row of plain output\n" * 2000
    assert SECRET not in printed(f"{rows}snmp-server community \n{LOG}\n{SECRET} RO\n{rows}").everything


def test_a_message_after_a_whole_line_costs_nothing():
    lines = [f"enable password {SECRET}", "", LOG, "interface Vlan100", "Password:", f"{LOG} by Admin123"]
    assert printed("\n".join(lines[:4])).output == ["enable password <secret:1>", *lines[1:4]]
    wire = Wire().at("sw1>")
    wire.run("enable", "enable\r\nPassword: ")
    wire.say(f"\r\n{lines[-1]}\r\n")
    assert wire.output == lines[-2:]


@pytest.mark.parametrize("split", SPLITS)
def test_an_echo_that_returns_over_its_own_secret(split):
    wire = Wire(split).at("sw1#")
    wire.run("snmp-server community Zq8xTopSecret99 RO", "snmp-server community Zq8xTop \rSecret99 RO\r\nsw1#")
    assert not pieces_in(wire.everything, ["Zq8xTopSecret99"], "<secret:")


@pytest.mark.parametrize("tail", ["Generating RSA key pair, please wait", "Press the reset key now", "Checking key..."])
def test_an_unfinished_sentence_is_not_held_back(tail):
    wire = Wire().at("sw1#")
    wire.run("go", f"go\r\n{tail}")
    assert wire.tail == tail


@pytest.mark.parametrize(
    "unit", ["password ", "key=", "snmp community ", '"secret', "<password>", "Key:  ", "a_", "-u "]
)
def test_a_long_line_of_secrets_names_comes_through(unit):
    assert len(printed("\n".join([unit * (7900 // len(unit))] * 5)).output) == 5
