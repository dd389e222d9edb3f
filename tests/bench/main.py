"""Chooses the sections, runs them and prints the report."""

import signal
import sys
import time
from collections.abc import Callable

import click

from tests.bench import crowd, link, load, peers, races, report, sharing, watching, window, workloads
from tests.bench.measure import FAULTS, describe
from tests.bench.report import Section
from tests.bench.rig import Rig, running

RACES = {
    "command": races.command,
    "login": races.login,
    "first-login": races.first_login,
    "bulk": races.bulk,
    "start": races.start,
    "link": link.link,
}
SECTIONS: dict[str, Callable[[Rig], Section]] = {
    **RACES,
    "scale": load.scale,
    "idle": load.idle,
    "flood": load.flood,
    "paged": workloads.paged,
    "secrets": workloads.secrets,
    "colour": workloads.colour,
    "paste": workloads.paste,
    "fleet": workloads.fleet,
    "telnet": workloads.telnet,
    "serial": workloads.serial,
    "grep": workloads.grep,
    "diff": workloads.diff,
    "file": window.file,
    "saved": window.saved,
    "until": window.until,
    "reopen": window.reopen,
    "attach": watching.attach,
    "ls": watching.ls,
    "follow": sharing.follow,
    "resume": sharing.resume,
    "beside": sharing.beside,
    "crowd": crowd.crowd,
}


@click.command(epilog=f"Sections: {', '.join(SECTIONS)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)), metavar="[SECTION]...")
@click.option("--no-peers", is_flag=True, help="Time only ntm and the floor.")
def main(names: tuple[str, ...], no_peers: bool) -> None:
    """Times ntm beside its peers and prints Markdown. Fails on a wrong answer from ntm, not on a missed target."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the children are ended
    names = names or tuple(SECTIONS)
    installed, absent = peers.install() if not no_peers and RACES.keys() & set(names) else ({}, {})
    sections = []
    with running(installed) as rig:
        for name in names:
            began = time.monotonic()
            try:
                with rig.cleanup:
                    sections.append(SECTIONS[name](rig))
            except FAULTS as error:
                sections.append(Section({name: {"ntm": describe(error)}}))
            click.echo(f"{name}: {time.monotonic() - began:.1f} s", err=True)
    click.echo(report.markdown(sections, installed, absent))
    sys.exit(any(isinstance(row.get("ntm"), str) for section in sections for row in section.rows.values()))


if __name__ == "__main__":
    main(prog_name="tests/bench/run")
