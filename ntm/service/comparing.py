"""`diff` and `diff_with`: each command of a write beside its earlier output."""

import asyncio

from ntm.masking.masked_text import MaskedText
from ntm.service.keeping import Baseline
from ntm.sessions.outcome import Outcome
from ntm.sessions.output import listings
from ntm.sessions.output.diff import Narrowing, difference
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt
from ntm.sessions.output.results import Listing
from ntm.sessions.session import Session


async def compared(
    outcome: Outcome, session: Session, baseline: Baseline | None, narrowing: Narrowing
) -> Excerpt | None:
    """None if no command has an earlier output. With no `baseline`, that is its last in this session."""
    rows: list[tuple[int, str]] = []
    changed = matches = count = 0
    for listing in outcome.listings:
        if not (pair := await _pair(outcome, session, listing, baseline)):
            rows.append((listing.lines.start, f"[Nothing to compare with: {listing.command}]"))
            continue
        found = await asyncio.to_thread(difference, *pair, narrowing)
        if found.rows and len(outcome.listings) > 1:
            rows.append((listing.lines.start, f"{listing.command}:"))
        rows += [(listing.lines.start + index, row) for index, row in found.rows]
        changed, matches, count = changed + found.changed, matches + found.matches, count + 1
    if count < len(outcome.listings) or not count:
        outcome.warnings.append("nothing_to_diff")
    if not count:
        return None
    return Excerpt(
        range(outcome.listings[0].lines.start, outcome.listings[-1].lines.stop),
        [row for _, row in rows[:MAX_LINES]],
        is_whole=len(rows) <= MAX_LINES,
        numbers=[number for number, _ in rows[:MAX_LINES]],
        keys={"changed": changed, **({"matches": matches} if narrowing.grep else {})},
    )


async def _pair(
    outcome: Outcome, session: Session, listing: Listing, baseline: Baseline | None
) -> tuple[MaskedText, MaskedText] | None:
    new, command = await listings.text_of(session, listing.lines), listing.command
    if not baseline:
        old = None if listing.earlier_lines is None else await listings.text_of(session, listing.earlier_lines)
        return (old, new) if old and new else None
    if not (new and (old := await baseline.text_of(listing))):
        return None
    sifted = await listings.without_messages(session, command, new, old)
    if not sifted.may_be_cut:
        new = sifted.output
        outcome.keys["logs"] = sifted.messages or outcome.keys.get("logs")
    new = await listings.with_all_secrets_masked(session, command, new)
    if old.is_whole:
        return old, new
    outcome.warnings.append("secrets_not_compared")
    return MaskedText.with_unknown_values(old.text), MaskedText.with_unknown_values(new.without_numbers())
