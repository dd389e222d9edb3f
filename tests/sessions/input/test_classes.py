"""A command's class goes by the family and the menu of its prompt. In virtual time."""

from collections import Counter

import pytest

from tests.support import virtual_time
from tests.support.corpus import needs_corpus, rows_of
from tests.support.lab import scripted
from tests.support.virtual_ntm import VirtualNtm, in_virtual_time

ROUTEROS, IN_MENU, SHELL = "[ops@gw1] > ", "[ops@gw1] /interface> ", "ops@host1:~$ "


async def class_at(prompt: str, command: str) -> str:
    """As the tools show it: by what a read-only session and an ordinary one refuse."""
    ntm, refusals = VirtualNtm(), []
    for read_only in (True, False):
        terminal = await ntm.open(device := scripted(prompt.encode()), read_only=read_only)
        refusals.append((await terminal.write(command, timeout=1)).error)
        assert bool(device.received) == (refusals[-1] is None)
    classes = {(None, None): "read", ("read_only", None): "change", ("read_only", "sensitive_command"): "destructive"}
    return classes[tuple(refusals)]


@pytest.mark.parametrize(
    ("prompt", "command", "kind"),
    [
        *((IN_MENU, command, "change") for command in ("dis ether1", "enable 3", "disable", "sh x")),
        (IN_MENU, "ethernet print", "read"),
        (IN_MENU, "disable [find]", "destructive"),
        ("[ops@gw1] /system routerboard> ", "upgrade", "destructive"),
        (ROUTEROS, ":put [/system backup save]", "change"),
        ("olt1(config)#", "undo terminal user name", "change"),
        ("<sw1>", "free user-interface vty 1", "change"),
        ("<sw1>", "dis stp", "read"),
        ("DES-3200-28:admin#", "dis stp", "change"),
        *((SHELL, command, "change") for command in ("sh fix.sh", "!!", "cat a | sort -o b", "ss --kill")),
        ("host1:~# ", "sh fix.sh", "change"),
        ("root@r1:RE:0% ", "sh fix.sh", "change"),
        (SHELL, "free", "read"),
        ("sw1#", "sh run", "read"),
        ("sw1#", "disable", "read"),
        *((prompt, "disable", "change") for prompt in ("sw1(config-if)#", "[sw1-wlan-view]", "ops@r1# ")),
        ("sw1(config)#", "do dir", "read"),
        (SHELL, "vtysh -c 'show run' -w", "change"),
        (SHELL, "ls | xargs rm -rf", "destructive"),
        (ROUTEROS, "/export f=a", "change"),
        (ROUTEROS, "/ppp active remove [/ppp active find]", "destructive"),
        ("Acme [lab] > ", "show ports", "read"),
        ("Acme [lab] > ", "copy run start", "change"),
        ("Acme [lab] > ", "clear ip bgp *", "destructive"),
    ],
)
def test_the_class_at_a_prompt(prompt, command, kind):
    assert virtual_time.run(class_at(prompt, command)) == kind


@in_virtual_time
async def test_a_shell_that_is_started_on_a_router_has_its_own_reads(ntm):
    terminal = await ntm.open(scripted(b"ops@r1> ", "\r", b"start shell\r\nops@r1:RE:0% "))
    await terminal.write("start shell")
    await terminal.write("sh fix.sh", timeout=0)
    assert ntm.audit()[-1]["class"] == "change"


@needs_corpus
def test_the_corpus():
    rows = rows_of("commands")
    found = Counter((row["class"], virtual_time.run(class_at(row["prompt"], row["command"]))) for row in rows)
    labelled = Counter(row["class"] for row in rows)
    print(found)
    assert not found["change", "read"] and not found["destructive", "read"]
    assert all(found[kind, kind] >= 0.98 * labelled[kind] for kind in ("read", "destructive"))
