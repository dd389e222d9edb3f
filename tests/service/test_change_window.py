"""A whole change window on FRR routers behind a bastion, with the calls and characters that each job may cost."""

import asyncio
import stat

from ntm.demo.switch import USER
from tests.support.client import Terminal
from tests.support.lab import Router, free_port

NAMES = [f"r{number}" for number in range(1, 7)]
PASSWORD = "Bg7-peer-Wq4z"


def config_of(number: int, bgp_port: int) -> str:
    """r1 and r2 are peers."""
    lines = [f"router bgp 6500{number}", f" bgp router-id 10.0.0.{number}", " no bgp network import-check"]
    if number < 3:
        peer = f" neighbor 127.0.9.{3 - number}"
        lines += [f"{peer} remote-as 6500{3 - number}", f"{peer} port {bgp_port}", f"{peer} timers connect 1"]
        lines += [f"{peer} update-source 127.0.9.{number}", f"{peer} ebgp-multihop"]
    lines += [" neighbor SPARE peer-group", f" neighbor SPARE password {PASSWORD}"]
    return (
        "\n".join([*lines, *(f"bgp community-list standard OLD seq {n} permit 65000:{n}" for n in range(1, 200))])
        + "\n"
    )


async def test_the_window(ntm, lab, home):
    bgp_port = free_port()
    routers = [
        Router(lab, lab.folder / name, config_of(number, bgp_port), f"127.0.9.{number}", bgp_port)
        for number, name in enumerate(NAMES, 1)
    ]
    for router in routers:
        await router.start()
    aliases = (
        f"Host {name}\n HostName 127.0.0.1\n Port {own.port}\n" for name, own in zip(NAMES, routers, strict=True)
    )
    (home.path / ".ssh/config").write_text("".join(aliases))
    # As a jump host, OpenSSH 9.2 keeps Nagle's algorithm on, which would add 40 ms to each of 3,000 lines.
    bastion = {"jump": f"{USER}@127.0.0.1:{await lab.dropbear()}", "jump_password_entry": "net/login"}
    first = await ntm.open(None, host="r1", also_hosts="r[1-6]", **bastion)

    # One approval reaches every hop.
    fleet = Terminal(ntm, await first.call("reopen_session", host=",".join(NAMES)))
    assert fleet.opening.keys["ok"] == "6"
    assert (await first.call("reopen_session", host="127.0.0.1")).error == "policy_denied"
    r1, r2, *_ = fleet.members

    backup = await fleet.write("show running-config", save_as="before")
    assert backup.keys["ok"] == "6" and len(backup.text) < 2500 * 6 // 20, backup
    assert home.run("saved", "export", "before", "backup").returncode == 0
    exported = home.path / "backup/r1/show_running-config.txt"
    assert f"neighbor SPARE password {PASSWORD}" in exported.read_text()
    assert stat.S_IMODE(exported.stat().st_mode) == 0o600

    entries = (f"bgp community-list standard NEW{n} seq 5 permit 65000:{n}" for n in range(1, 2999))
    (home.project / "list.cfg").write_text("\n".join(["configure terminal", *entries, "end"]))
    loaded = await r2.write(file="list.cfg")
    assert loaded.keys["sent"] == "3000" and len(loaded.text) < 400, loaded

    values = "host,asn,site\n" + "".join(f"r{n},6500{n},site {n}\n" for n in range(1, 7))
    change = "configure terminal\nrouter bgp {{asn}}\nneighbor SPARE description {{site}}"
    changed = await fleet.write(change, values=values)
    assert changed.keys["ok"] == "6" and "mode=config-router" in changed.text
    assert (await ntm.call("session_status")).text.count("mode=config-router") == 6
    assert (await r1.write("no such thing\nneighbor SPARE passive")).keys["rejected"] == "1"
    await fleet.write("end")
    compared = await fleet.write("sh run", diff_with="before", grep="SPARE")
    assert all(f"+  neighbor SPARE description site {n}" in compared.lines for n in range(1, 7)), compared

    await fleet.write("show running-config", save_as="after")
    assert home.run("saved", "export", "after", "backup2").returncode == 0
    routers[0].startup_config.write_text((home.path / "backup2/r1/show_running-config.txt").read_text())
    routers[0].power_off()
    assert (await r1.read(timeout=20, wait_for="never")).state == "closed"
    reopening = asyncio.create_task(fleet.call("reopen_session", timeout=60))
    await asyncio.sleep(1.5)
    await routers[0].start()
    assert (await reopening).keys["ok"] == "6"

    peer = await r1.write("show bgp neighbors 127.0.9.2 | include state", until="Established", every=0.3, timeout=60)
    assert peer.state == "matched" and peer.text.count("BGP state") == 1, peer
    proof = await fleet.write("show running-config", diff_with="after")
    assert proof.keys["ok"] == "6" and proof.text.count("changed=") == proof.text.count("changed=0") > 0, proof

    story = home.run("log", "--since", "8h", "--changes").stdout
    assert len(story.splitlines()) <= 24 and "[file list.cfg, lines 1-3000]" in story, story
    assert "no such thing  <- REJECTED, 1 line(s) not sent" in story and "configure terminal" not in story
    assert PASSWORD not in ntm.everything_kept()
