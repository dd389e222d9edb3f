"""FRR's vtysh and BIRD's birdc behind sshd. No dialect describes BIRD."""

from tests.support.client import eventually

# Each last line is refused, on top of FRR_BASE.
FRR_BASE = """router bgp 65010
 neighbor 127.0.1.1 remote-as 65020
 neighbor CORE peer-group
exit
"""
FRR_REFUSED = [
    ["frobnicate"],
    ["router"],
    ["r"],
    ["router bgp 65011"],
    ["no router bgp 65099"],
    ["router bgp 65010", "neighbor 127.0.1.9 description none"],
    ["router bgp 65010", "neighbor 127.0.1.1 peer-group NONE"],
    ["router bgp 65010", "neighbor NONE remote-as 1"],
    ["router bgp 65010", "neighbor 127.0.1.1 local-as 65020"],
    ["router bgp 65010", "neighbor 127.0.1.1 timers 1 2"],
    ["router bgp 65010", "timers bgp 1 2"],
    ["router bgp 65010", "bgp cluster-id 1.2.3.400"],
    ["router bgp 65010", "no bgp listen range 10.0.0.0/8 peer-group CORE"],
    ["router bgp 65010", "address-family ipv4 unicast", "neighbor 127.0.1.1 route-reflector-client"],
    ["router bgp 65010", "address-family ipv4 unicast", "no network 10.9.9.0/24"],
    ["router bgp 65010", "address-family ipv4 unicast", "no aggregate-address 10.8.0.0/16"],
    ["router ospf"],  # its daemon is not running
    ["ip prefix-list BAD seq 5 permit 10.0.0.0/24 ge 8"],
    ["bgp as-path access-list BAD permit ("],
    ["bgp community-list standard BAD permit nonsense"],
]


async def test_each_refusal_of_frr_stops_a_paste(ntm, lab):
    terminal = await ntm.open(await lab.frr())
    assert "unsent" not in (await terminal.write(f"configure terminal\n{FRR_BASE}end")).keys
    for lines in FRR_REFUSED:
        data = "\n".join(["configure terminal", *lines, "ip prefix-list RAN permit any"])
        reply = await terminal.call("terminal_write_sensitive", data=data)
        stop = reply.keys.get("rejected") or reply.keys.get("unexpected")
        assert (stop, reply.keys.get("unsent")) == (str(len(lines) + 1), "1"), reply
        await terminal.write("end")
    assert "RAN" not in (await terminal.write("show running-config")).text


async def test_a_long_valid_configuration_of_frr_goes_in_one_call(ntm, lab):
    lines = ["configure terminal"]
    for number in range(1, 13):
        lines += [
            f"ip prefix-list IN{number} seq 5 permit 10.{number}.0.0/16 le 24",
            f"bgp community-list standard TAG{number} permit 65010:{number}",
            f"bgp as-path access-list FROM{number} permit ^{65100 + number}_",
            f"route-map IN{number} permit 10",
            f" match ip address prefix-list IN{number}",
            " set local-preference 200",
            "exit",
            "!",
            "router bgp 65010",
            f" neighbor 127.0.1.{number} remote-as {65100 + number}",
            f" neighbor 127.0.1.{number} passive",
            f" neighbor 127.0.1.{number} description customer {number}, invalid until signed",
            " address-family ipv4 unicast",
            f"  neighbor 127.0.1.{number} route-map IN{number} in",
            f"  network 172.16.{number}.0/24",
            " exit-address-family",
            "exit",
        ]
    terminal = await ntm.open(await lab.frr())
    reply = await terminal.write("\n".join([*lines, "end"]))
    assert len(lines) > 200 and reply.state == "prompt"
    assert not {"guessed", "rejected", "unexpected", "unsent"} & reply.keys.keys(), reply
    assert "  network 172.16.12.0/24" in (await terminal.write("show running-config")).lines


async def test_bird_pages_and_stops_at_a_refusal(ntm, lab):
    networks = [f"10.0.{number}.0/24" for number in range(250)]
    routes = "".join(f"route {network} blackhole;" for network in networks)
    config, socket = lab.folder / "bird.conf", lab.folder / "bird.ctl"
    config.write_text(f"router id 192.0.2.1; protocol static lab {{ ipv4; {routes} }}")
    lab.start("/usr/sbin/bird", "-f", "-c", config, "-s", socket)
    await eventually(socket.exists)
    terminal = await ntm.open(await lab.sshd(f"ForceCommand=/usr/sbin/birdc -s {socket}"))
    reply = await terminal.write("show route")
    assert sorted(line.split()[0] for line in reply.output if "blackhole" in line) == sorted(networks)
    assert reply.state == "prompt" and "More" not in reply.text
    assert any(record["event"] == "page" for record in ntm.audit())
    for refused in ("frobnicate", "show route table none", "disable none"):
        reply = await terminal.write(f"{refused}\ndisable lab")
        assert (reply.keys.get("rejected"), reply.keys.get("unsent")) == ("1", "1"), reply
    assert " up " in (await terminal.write("show protocols lab")).text


async def test_less_and_more_give_every_line_once(ntm, lab):
    terminal = await ntm.open(await lab.sshd(), rows=10, columns=80)
    await terminal.write("seq 40 > long; seq 3 > short; seq -f %0100g 20 > wide")
    long, wide = [str(number) for number in range(1, 41)], [f"{number:0100}" for number in range(1, 21)]
    for command, lines in [
        ("less long", long),  # its first marker is the name
        ("less ~/long", long),
        ("less short", long[:3]),
        ("cat wide | less", wide),  # a page ends inside a line
        ("more long", long),
    ]:
        reply = await terminal.write(command, timeout=10)
        assert (reply.state, reply.is_guess, list(filter(None, reply.output))) == ("prompt", False, lines), reply
    assert (await terminal.write("echo done")).output == ["done"]
