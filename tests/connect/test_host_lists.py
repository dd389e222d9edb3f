"""Ranges in `host`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.connect.host_lists import MAX_HOSTS, hosts_in
from ntm.errors import NtmError


@pytest.mark.parametrize(
    ("listed", "hosts"),
    [
        ("sw[1-3]", "sw1 sw2 sw3"),
        ("192.0.2.[9-10], core1,,core1", "192.0.2.9 192.0.2.10 core1"),
        ("sw[08-10].lab", "sw08.lab sw09.lab sw10.lab"),
        ("r[1,3, 7-8],r3", "r1 r3 r7 r8"),
        ("ops@p[1-2]-s[1-2]", "ops@p1-s1 ops@p1-s2 ops@p2-s1 ops@p2-s2"),
        ("ts1:20[01-02]", "ts1:2001 ts1:2002"),
        ("[2001:db8::1]:22,[::1]", "[2001:db8::1]:22 [::1]"),
        ("[2001:db8::[1-2]]:22", "[2001:db8::1]:22 [2001:db8::2]:22"),
        ("10.0.0.[0-1]", "10.0.0.0 10.0.0.1"),
        ("sw[a-c]", "sw[a-c]"),
    ],
)
def test_what_a_list_spells(listed, hosts):
    assert hosts_in(listed) == hosts.split()


@pytest.mark.parametrize(
    ("listed", "code"),
    [
        *((f"sw[{inside}]", "invalid_argument") for inside in ("5-1", "1-", "1,,2", "1-2-3", "1" * 20)),
        ("192.0.2.[001-040]", "invalid_argument"),
        ("ops@192.0.[08-10].1:22", "invalid_argument"),
        ("sw" + "[1]" * 20_000, "invalid_argument"),
        ("10.[0-255].[0-255].[0-255]", "limit_exceeded"),
        ("sw[1-999999999]", "limit_exceeded"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_refused(listed, code):
    with pytest.raises(NtmError) as refusal:
        hosts_in(listed)
    assert refusal.value.code == code


@given(st.integers(0, 2000), st.integers(0, 60), st.integers(1, 5))
def test_a_range_is_its_hosts_spelled_out(first, more, digits):
    spelled = [f"sw{number:0{digits}}x" for number in range(first, first + more + 1)]
    assert hosts_in(f"sw[{first:0{digits}}-{first + more}]x") == spelled == hosts_in(",".join(spelled))


@given(st.text("[]0129-, a:"))
def test_any_text_gives_hosts_or_a_refusal(text):
    try:
        hosts = hosts_in(text)
    except NtmError:
        return
    assert len(hosts) <= MAX_HOSTS and all(host and "," not in host for host in hosts)
