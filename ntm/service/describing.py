"""What can be told of sessions without reading from them: nothing here counts as returned."""

import time
from collections import defaultdict

from ntm.dialogue.state import State
from ntm.pacing import paced
from ntm.service.registry import Registry
from ntm.service.results import Summary
from ntm.sessions.output import excerpt, search
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Life, Session

_LISTED_CLOSED = 10
_HOW_TO_RESUME = "These have outlived their client. open_session(resume=ID) takes one over, with its unread output:"


def summary_of(session: Session) -> Summary:
    now, turns, status = session.now(), session.turns, session.status
    return Summary(
        id=session.id,
        host=session.route.target.name,
        route=str(session.route),
        state=status.state,
        guessed=status.guessed,
        keyboard="operator" if turns.operator_has_keyboard else "model",
        mode=session.config_mode,
        read_only=session.approval.is_read_only,
        age_s=round(now - session.opened_at),
        idle_s=0 if turns.calls else round(now - turns.used_at),
    )


async def summaries_of(registry: Registry) -> list[Summary]:
    groups = defaultdict[str, tuple[str, ...]](tuple)
    for name, members in registry.groups.items():
        for member in members:
            groups[member] += (name,)
    return [
        summary_of(session)._replace(detached=registry.is_detached, groups=groups[session.id])
        async for session in paced(registry.within_reach())
    ]


def details_of(session: Session) -> Excerpt:
    summary, lines = summary_of(session), session.scrollback.next
    opened = time.localtime(time.time() - (session.now() - session.opened_at))
    rows = [
        f"route: {summary.route}",
        f"opened: {time.strftime('%Y-%m-%d %H:%M:%S', opened)}",
        f"read_only: {str(summary.read_only).lower()}",
        f"keyboard: {summary.keyboard}",
        f"lines: {lines - 1} finished, {lines - session.unread.start} unread",
        f"current line: {session.stream.tail}",
    ]
    if summary.mode:
        rows.append(f"mode: {summary.mode}")
    if session.warnings:
        rows.append(f"warnings: {','.join(session.warnings)}")
    if transcript := session.record.transcript:
        rows.append(f"transcript: {transcript.path}")
    return Excerpt.of_rows(rows)


async def overview_of(registry: Registry) -> list[str]:
    rows = [_row_of(summary_of(session)) async for session in paced(registry.live())]
    rows += [f"{name} group of {len(ids)}" for name, ids in registry.groups.items()]
    closed = [session for session in registry.sessions.values() if session.life is Life.CLOSED]
    return rows + [f"{session.id} closed {session.close_reason}" for session in closed[-_LISTED_CLOSED:]]


async def overview_of_detached(registries: list[Registry]) -> list[str]:
    """It holds no output, which takes the user's approval."""
    rows = [
        f"{name} detached group of {sum(member in registry.sessions for member in ids)}"
        for registry in registries
        for name, ids in registry.groups.items()
    ]
    async for session in paced([session for registry in registries for session in registry.sessions.values()]):
        summary, unread = summary_of(session), session.scrollback.next - session.unread.start
        keys = f"detached idle={summary.idle_s}s unread={unread}"
        rows.append("; ".join([f"{_row_of(summary)} {keys}", *_interruptions_of(session)]))
    return [_HOW_TO_RESUME, *rows] if rows else []


def _interruptions_of(session: Session) -> list[str]:
    notes = [str(session.intent.cut_short)] if session.intent.cut_short else []
    number = session.stream.echo_line
    if session.status.state is not State.PROMPT and number >= session.first_line:
        notes += [
            f"last line entered: {line.strip()[:200]}" for _, line in session.scrollback.pieces(number, number + 1)
        ]
    return notes


def _row_of(summary: Summary) -> str:
    notes = ["guessed=true" if summary.guessed else "", f"mode={summary.mode}" if summary.mode else ""]
    return " ".join(filter(None, [summary.id, summary.state, summary.route, *notes]))


async def lines_of(session: Session, offset: int, limit: int, grep: Pattern | None, context: int) -> Excerpt:
    stop = session.scrollback.next + bool(session.stream.tail.strip())
    start = max(1, offset if offset >= 0 else stop + offset)
    if grep:
        found = await search.grep(session, range(start, stop), grep, context, limit=limit or MAX_LINES)
    else:
        found = excerpt.from_line(session, start, start + limit if limit else stop)
    found.keys["total"] = stop - 1
    return found
