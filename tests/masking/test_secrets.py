import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.credentials.secret import Secret
from ntm.masking.vault import REDACTED, Vault
from tests.support.wire import SPLITS, Wire

SECRET = "Zx9q-Wv7k+Lp2m"
PAGE_BREAK = object()
INTERRUPTIONS = ["", "\x1b[1m", "\0", "\r\n", "\\\r\n    ", " \x1b[1D", "x\b", PAGE_BREAK]


def assert_hidden(wire, secret=SECRET):
    shown = wire.everything
    assert not [start for start in range(len(secret) - 3) if secret[start : start + 4] in shown], shown


def say_with_pages(wire, *parts):
    for part in parts:
        if part is PAGE_BREAK:
            wire.say(" --More-- ")
            wire.turn()
            wire.say("\b" * 10 + " " * 10 + "\b" * 10)
        else:
            wire.say(part)
            wire.after(0.05)


@given(st.integers(0, 999), st.integers(1, len(SECRET) - 1), st.sampled_from(INTERRUPTIONS))
def test_a_stored_secret_is_hidden_however_it_is_broken(seed, cut, interruption):
    wire = Wire(seed, stored=(SECRET,)).at("sw1#")
    wire.type("show\r")
    say_with_pages(wire, f"show\r\nvalue {SECRET[:cut]}", interruption, f"{SECRET[cut:]} end\r\nsw1#")
    assert wire.soon() == "prompt" and wire.lines[-1].endswith(f"{REDACTED} end")
    assert_hidden(wire)


@given(st.integers(0, 999), st.integers(1, 35), st.sampled_from(["", "\x1b[1m", "\0", "x\b", PAGE_BREAK]))
def test_a_device_secret_is_hidden_however_it_is_broken(seed, cut, interruption):
    wire, line = Wire(seed).at("sw1#"), f"snmp-server community {SECRET} RO"
    wire.type("show\r")
    say_with_pages(wire, f"show\r\n{line[:cut]}", interruption, f"{line[cut:]}\r\nsw1#")
    assert wire.output == ["snmp-server community <secret:1> RO"]
    assert_hidden(wire)


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(
    "data", [f"{SECRET}\r\x1b[Kgone\r\n", f"\x1b]0;{SECRET}\x07", f"\x1b[5;5H{SECRET}\x1b[9;1Hx", f"cut {SECRET[:9]}"]
)
def test_overwritten_hidden_and_cut_secrets(split, data):
    wire = Wire(split, stored=(SECRET,)).at("sw1#")
    wire.run("show", f"show\r\n{data}")
    wire.after(60)
    wire.close()
    assert_hidden(wire)


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize(
    "echo",
    [
        f"username ops secret {SECRET}",
        f"username ops secret {SECRET[:6]}" + "\b" * 26 + f"${SECRET[3:]}" + " " * 20,
        f"username ops secret {SECRET[:6]}\r\n{SECRET[6:]}",
        "".join(f"\rsw1#username ops secret {SECRET[:end]}" for end in range(len(SECRET) + 1)),
    ],
)
def test_the_echo_of_a_line_with_a_secret_is_withheld(split, stored, echo):
    wire = Wire(split, stored=(SECRET,) * stored).at("sw1#")
    withheld = {"display": f"username ops secret {REDACTED}", "secrets": [SECRET]} if stored else {}
    wire.type(f"username ops secret {SECRET}\r", **withheld)
    wire.at(f"{echo}\r\nsw1#")
    assert wire.lines == [f"sw1#username ops secret {REDACTED if stored else '<secret:1>'}"]
    wire.type("\x1b[A")
    wire.say(f"${SECRET[2:]}")
    assert_hidden(wire)


@pytest.mark.parametrize("split", SPLITS)
def test_a_plain_word_is_hidden_only_in_its_echo_and_in_a_secrets_place(split):
    wire = Wire(split, stored=("cisco",)).at("sw1>")
    wire.run("enable", "enable\r\nPassword: ")
    wire.type("cisco\r", secrets=["cisco"])
    wire.at("cisco\r\nsw1#")
    assert "cisco" not in wire.everything
    wire.run("show", "show\r\ncisco WS-C2960\r\nenable password cisco\r\nsw1#")
    assert wire.output == ["cisco WS-C2960", f"enable password {REDACTED}"]


@pytest.mark.parametrize("stored", ["#abcdefgh", "sw1#abcdefgh", "Password1!x", "e-ends-many-lines"])
def test_a_secret_that_starts_like_other_text_spoils_nothing(stored):
    wire = Wire(stored=(stored,)).at("sw1#")
    assert wire.tail == "sw1#"
    assert wire.run("enable", "enable\r\ndone\r\nPassword: ") == "secret"
    assert (wire.output, wire.tail) == (["done"], "Password: ")


def test_equal_values_have_equal_numbers_and_go_back_only_to_their_host():
    vault = Vault()
    assert [vault.token(value, "a") for value in ("x", "y", "x")] == ["<secret:1>", "<secret:2>", "<secret:1>"]
    assert (vault.reveal(1, "a"), vault.reveal(1, "b"), vault.reveal(3, "a")) == ("x", None, None)


def test_a_secret_cannot_be_printed_or_saved():
    secret = Secret(SECRET)
    assert f"{secret} {secret!r} {[secret]}" == "<redacted> <redacted> [<redacted>]"
    with pytest.raises(TypeError):
        pickle.dumps(secret)


def test_a_stored_secret_with_a_question_mark_stays_out_of_the_record():
    masker = Wire(stored=("what?Gv7-secret",)).masker
    assert masker.record("username what?Gv7-secret ?secret Other-1") == "username <redacted> secret <secret:1>"
