"""`ntm open`. Its options are made from the arguments of open_session."""

import socket
import sys
from typing import Any

import click

from ntm.cli import sessions
from ntm.cli.tables import printable
from ntm.connect.request import OpenRequest
from ntm.operator import daemons
from ntm.operator.client import OperatorError

# A password must not stand on a command line, and naming a protocol is opting in to it.
_LEFT_OUT = ("host", "resume", "password", "allow_plaintext_password", "allow_telnet", "allow_serial")
_FLAGS = {name: f"--{name.replace('_', '-')}" for name in OpenRequest.model_fields if name not in _LEFT_OUT}
OPTIONS = [
    click.Option([_FLAGS[name]], is_flag=field.annotation is bool, default=None, help=field.description)
    for name, field in OpenRequest.model_fields.items()
    if name in _FLAGS
]


def open_session(arguments: dict[str, Any]) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException("`ntm open` is for logging in by hand, and needs a terminal.")
    with sessions.reporting_failures():
        connection = daemons.join("open", arguments=arguments | {"allow_telnet": True, "allow_serial": True})
        try:
            session = connection.next_message()["session"]
        except OperatorError as error:
            raise OperatorError(_with_options(str(error))) from None
        sessions.watch({**session, "socket": _socket_of(session["id"])}, take=True)
        connection.socket.shutdown(socket.SHUT_WR)
        prospect = connection.next_message()
        connection.next_message()  # it can be resumed from here on
        if prospect["failure"]:
            raise OperatorError(_with_options(prospect["failure"]))
    if seconds := prospect["linger_s"]:
        call = f'open_session(resume="{printable(session["id"])}")'
        click.echo(f"It stays open for {seconds:g} idle seconds. A model takes it over with {call}.", err=True)


def _socket_of(session_id: str) -> str:
    for session in sessions.all_sessions():
        if session["id"] == session_id:
            return str(session["socket"])
    raise OperatorError(f"{session_id} has closed at once. `ntm log {session_id}` tells why.")


def _with_options(message: str) -> str:
    """Remedies are written for the model."""
    named = [flag for name, flag in _FLAGS.items() if "_" in name and name in message]
    return f"{message}\nHere that is {' or '.join(named)}." if named else message
