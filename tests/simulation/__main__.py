"""`python -m tests.simulation SEED` tells one run's story; `FIRST-LAST` checks a range on every core."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor

import click

from tests.simulation.run import check, describe


def _fault_of(seed: int) -> str | None:
    try:
        check(seed)
    except Exception as error:
        return f"seed {seed}: {type(error).__name__}: {error}"
    return None


@click.command()
@click.argument("seeds", metavar="SEED|FIRST-LAST")
def main(seeds: str) -> None:
    first, _, last = seeds.partition("-")
    if not last:
        click.echo(describe(int(first)))
        story: list[str] = []
        try:
            check(int(first), story)
        finally:
            click.echo("\n".join(story))
        return
    began, wanted, failed = time.monotonic(), range(int(first), int(last) + 1), 0
    with ProcessPoolExecutor() as pool:
        for fault in filter(None, pool.map(_fault_of, wanted, chunksize=100)):
            failed += 1
            click.echo(fault)
    click.echo(f"{len(wanted) - failed} of {len(wanted)} seeds passed in {time.monotonic() - began:.0f} s.")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
