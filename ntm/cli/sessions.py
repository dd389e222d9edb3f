"""`ntm ls`, `ntm attach`, `ntm close` and `ntm stop`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from ntm.cli.tables import aligned, printable
from ntm.operator import client, daemons
from ntm.operator.protocol import Message


def all_sessions() -> list[Message]:
    sessions, problems = daemons.list_sessions()
    for problem in problems:
        click.echo(problem, err=True)
    return sessions


def table(sessions: list[Message]) -> str:
    if not sessions:
        return "No live sessions."
    rows = [["ID", "STATE", "KEYBOARD", "AGE", "IDLE", "ROUTE"]]
    for session in sessions:
        times = [_duration(session["age_s"]), _duration(session["idle_s"])]
        notes = [
            "(read-only)" if session["read_only"] else "",
            f"(in {session['mode']})" if session["mode"] else "",
            "(detached)" if session["detached"] else "",
            *(f"({group})" for group in session["groups"]),
        ]
        route = " ".join(filter(None, [session["route"], *notes]))
        rows.append([session["id"], session["state"], session["keyboard"], *times, route])
    return aligned(rows)


def attach(prefix: str) -> None:
    sessions = all_sessions()
    if group := _group_named(sessions, prefix):
        attach_many(group)
    else:
        watch(_choose(sessions, prefix))


def watch(session: Message, *, take: bool = False) -> None:
    from ntm.operator.attach import attach as show

    with reporting_failures():
        click.echo(f"[{session['id']}: {show(session, take=take)}]", err=True)


def attach_many(group: Message | None) -> None:
    from ntm.operator import following

    click.echo(f"[ntm: watching {group['id'] if group else 'all sessions'}; Ctrl-C ends]", err=True)
    with reporting_failures():
        if group:
            following.follow_group(Path(group["socket"]), group["id"])
        else:
            following.follow_all()
    click.echo("[ntm: nothing is left to watch]", err=True)


@contextlib.contextmanager
def reporting_failures() -> Iterator[None]:
    try:
        yield
    except client.OperatorError as error:
        raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from None
    except (FileNotFoundError, ConnectionRefusedError, ConnectionResetError):
        raise click.ClickException("The daemon has exited, and its sessions with it.") from None


def stop() -> None:
    count = len(daemons.list_sessions()[0])
    stopped = daemons.stop_all()
    click.echo(f"Stopped {stopped} daemon(s), and ended {count} session(s)." if stopped else "Nothing was running.")


def close(prefix: str) -> None:
    if not prefix:
        raise click.UsageError("Give the id of a session; `ntm ls` lists them.")
    sessions = all_sessions()
    if group := _group_named(sessions, prefix):
        chosen = [session for session in sessions if group["id"] in session["groups"]]
    else:
        chosen = [_choose(sessions, prefix)]
    for session in chosen:
        try:
            client.Connection(Path(session["socket"])).ask(op="close", id=session["id"])
        except (client.OperatorError, OSError) as error:
            raise click.ClickException(f"Could not close {session['id']}: {error}") from None
        click.echo(f"Closed {session['id']}.")


def _group_named(sessions: list[Message], prefix: str) -> Message | None:
    """A prefix that fits a session is that session's."""
    sockets = {name: session["socket"] for session in sessions for name in session["groups"]}
    named = client.matching([{"id": name, "socket": socket} for name, socket in sockets.items()], prefix)
    if not named or not prefix or client.matching(sessions, prefix):
        return None
    if len(named) > 1:
        raise click.ClickException(f"Name one of these groups: {', '.join(group['id'] for group in named)}")
    return named[0]


def _choose(sessions: list[Message], prefix: str) -> Message:
    matches = client.matching(sessions, prefix)
    if len(matches) == 1:
        return matches[0]
    if not sessions:
        raise click.ClickException("No live sessions. A model opens one with open_session; `ntm demo --hold` does too.")
    problem = "Name one of these sessions:" if matches else f"No session's id starts with {prefix!r}. The live ones:"
    raise click.ClickException(f"{problem}\n{table(matches or sessions)}")


def _duration(seconds: int) -> str:
    minutes, hours = seconds // 60, seconds // 3600
    return f"{hours}h{minutes % 60:02}m" if hours else f"{minutes}m" if minutes else f"{seconds}s"
