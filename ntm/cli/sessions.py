"""`ntm ls`, `ntm attach` and `ntm close`."""

from pathlib import Path

import click

from ntm.cli.tables import aligned
from ntm.operator import client
from ntm.operator.protocol import Message


def all_sessions() -> list[Message]:
    sessions, problems = client.list_sessions()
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
            f"(in {session['mode']})" if session.get("mode") else "",
        ]
        route = " ".join(filter(None, [session["route"], *notes]))
        rows.append([session["id"], session["state"], session["keyboard"], *times, route])
    return aligned(rows)


def attach(prefix: str) -> None:
    from ntm.operator.attach import attach as watch

    session = _choose(prefix)
    try:
        click.echo(f"[{session['id']}: {watch(session)}]", err=True)
    except client.OperatorError as error:
        raise click.ClickException(str(error)) from None
    except (FileNotFoundError, ConnectionRefusedError, ConnectionResetError):
        raise click.ClickException(f"The server of {session['id']} has exited.") from None


def close(prefix: str) -> None:
    if not prefix:
        raise click.UsageError("Give the id of a session; `ntm ls` lists them.")
    session = _choose(prefix)
    try:
        client.Connection(Path(session["socket"])).ask(op="close", id=session["id"])
    except (client.OperatorError, OSError) as error:
        raise click.ClickException(f"Could not close {session['id']}: {error}") from None
    click.echo(f"Closed {session['id']}.")


def _choose(prefix: str) -> Message:
    sessions = all_sessions()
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
