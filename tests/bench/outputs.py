"""What the device prints, shared by the device and by the checks on each answer."""

import functools
import hashlib

from ntm.demo.switch import mac_row

PROMPT = "demo-sw1#"
SHORT_ANSWERS = {
    "show clock": ["*09:14:07.123 UTC Sat Jan 2 2027"],
    "show version": ["ntm simulated switch, version 1.0", "48 Gigabit Ethernet interfaces"],
}
SMALL, BULK = 100, 125_000  # rows; the second makes 5.7 MB
SECRET_SIZES, SECRET_EDITIONS = (100, 10_000), 6
COLOUR_SIZES = (SMALL, 25_000)
FRAME_COUNTS = (20, 200)
FLEET = [f"127.0.0.{number}" for number in range(1, 51)]
CHANGED_ROW = "   1    0011.ffff.ffff    STATIC      Gi0/1"
_SECRET_LINES = (
    "username user{index} privilege 15 secret 9 {secret}",
    "snmp-server community {secret} RO",
    "interface GigabitEthernet1/{index}",
    " ip ospf message-digest-key 1 md5 {secret}",
)


@functools.cache
def macs(count: int) -> list[str]:
    return [mac_row(index) for index in range(count)]


def changed_macs(count: int) -> list[str]:
    return [*macs(count)[: count // 2], CHANGED_ROW, *macs(count)[count // 2 + 1 :]]


def coloured_macs(count: int) -> list[str]:
    return [f"\x1b[1;36m{row[:4]}\x1b[m{row[4:26]}\x1b[32m{row[26:33]}\x1b[m{row[33:]}" for row in macs(count)]


def secret_config(count: int, edition: int | None) -> list[str]:
    """Three lines in four hold a secret, and no two the same. With no edition, `<secret>` stands for each."""

    def secret(index: int) -> str:
        digest = hashlib.sha1(f"{count} {edition} {index}".encode()).hexdigest()
        return "<secret>" if edition is None else f"Zk{digest[:18]}"

    return [_SECRET_LINES[index % 4].format(index=index, secret=secret(index)) for index in range(count)]


def frames(count: int) -> list[str]:
    """As top draws them: 24 coloured rows, each placed by itself and changed in every frame."""

    def frame(number: int) -> str:
        rows = (f"\x1b[{row + 1}H\x1b[32m{mac_row(row)}\x1b[m {number * (row + 7):>9} in\x1b[K" for row in range(24))
        return "".join(rows)

    return ["\x1b[H\x1b[J" + "".join(map(frame, range(count)))]
