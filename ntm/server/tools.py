"""The tools and their arguments. The descriptions are what the model reads."""

from typing import Any, NamedTuple, get_args

from pydantic import Field
from pydantic.fields import FieldInfo

from ntm.arguments import Arguments
from ntm.connect.request import OpenRequest

_ID = "A session id, several (comma-separated), or a group id."
_TIMEOUT = "Seconds to wait. Default 30; up to 300."
_ALLOW_OUTPUT = "Regex. A paste or fleet stops at a change that prints unknown text; lines that match this pass."


class Filtered(Arguments):
    session_id: str = Field(description=_ID)
    grep: str | None = Field(None, description="Regex: return only matching lines, numbered. (?i) ignores case.")
    context: int = Field(0, ge=0, le=100, description="Lines around each match. Default 0; up to 100.")


class Awaited(Filtered):
    wait_for: str | None = Field(None, description="Regex that also ends the wait. It never matches the echo.")
    pager: bool = Field(True, description="Default true: turn pages. False stops at each.")


class Scripted(Arguments):
    file: str | None = Field(
        None, description="Instead of data: a local file to paste. {{host}} in the path is each member's host."
    )
    from_line: int = Field(1, ge=1, description="First line of file. Default 1.")
    values: str | None = Field(
        None, description="CSV with a header, host first. {{column}} in the lines is that member's value."
    )


class WriteArguments(Awaited, Scripted):
    data: str | None = Field(
        None,
        description="Text, up to 65536 bytes; empty is a bare Enter. Several lines go one at a time. Text ending "
        "in ? gets help and no Enter.",
    )
    enter: bool = Field(True, description="Default true: Enter follows data.")
    key: str | None = Field(
        None,
        description="Instead of data: ctrl-c, any ctrl-X, ctrl-^, enter, space, tab, esc, backspace, up, down, left, "
        "right, break, or one character.",
    )
    timeout: float | None = Field(None, ge=0, description=f"{_TIMEOUT} For each line. 0 sends and returns.")
    stop_on_error: bool = Field(
        True, description="Default true: stop at the first line that is rejected or unexpected."
    )
    allow_output: str | None = Field(None, description=_ALLOW_OUTPUT)
    force: bool = Field(
        False,
        description="Send although the session is busy or quiet, and send an answer whole, with Enter. Default false.",
    )
    diff: bool = Field(False, description="Return only what differs from this command's last output. Default false.")
    save_as: str | None = Field(None, description="Keep each command's output under this name; returns counts.")
    diff_with: str | None = Field(None, description="Return only what differs from the saved NAME, or NAME@HOST.")
    ignore: str | None = Field(None, description="Regex whose matches are left out of a comparison.")
    until: str | None = Field(None, description="Regex. Repeat this read until its output matches, or timeout.")
    every: float = Field(5, ge=0.1, description="Seconds between those reads. Default 5.")
    allow_plaintext_password: bool = Field(
        False, description="data is a password: type it, and keep it out of all logs."
    )


class SensitiveArguments(Scripted):
    session_id: str = Field(description=_ID)
    data: str | None = Field(None, description="The command or lines. Empty runs the line that is pending.")
    enter: bool = Field(True, description="Default true.")
    timeout: float | None = Field(None, ge=0, description=_TIMEOUT)
    allow_output: str | None = Field(None, description=_ALLOW_OUTPUT)


class SecretArguments(Arguments):
    session_id: str = Field(description=_ID)
    entry: str = Field(description="A pass entry or keyring:SERVICE/USER that the session's opening covered.")
    inline: bool = Field(False, description="Default false. True ends a line begun with enter=false.")
    timeout: float | None = Field(None, ge=0, description=_TIMEOUT)


class ReadArguments(Awaited):
    timeout: float | None = Field(
        None, ge=0, description="Seconds to wait for news; up to 300. Omit to wait only for a running command (30 s)."
    )
    screen: bool = Field(False, description="Return the rendered screen, for menus. Default false.")


class OutputArguments(Filtered):
    offset: int = Field(1, description="First line number. Default 1; negative counts from the end.")
    limit: int = Field(0, ge=0, description="Most lines, or matches, to return. Default: as many as fit.")


class StatusArguments(Arguments):
    session_id: str | None = Field(None, description="Omit to list all sessions and the serial ports.")


class ReopenArguments(Arguments):
    session_id: str = Field(description=_ID)
    host: str | None = Field(None, description="Open this host instead, on the same terms, if also_hosts covers it.")
    timeout: float | None = Field(None, ge=0, description=_TIMEOUT)


class CloseArguments(Arguments):
    session_id: str = Field(description=_ID)


class Tool(NamedTuple):
    arguments: type[Arguments]
    description: str
    reads_only: bool = False


TOOLS = {
    "open_session": Tool(
        OpenRequest,
        "Connect to a device, log in, and return the session id, banner and first prompt. Sessions stay open "
        "between calls.",
    ),
    "reopen_session": Tool(
        ReopenArguments,
        "Log in again after a reload or a lost link, retrying while the device is down. The id stays the same.",
    ),
    "terminal_write": Tool(
        WriteArguments,
        "Type a command, a paste or a key, and return the whole reply in one call. Pages are turned for you. "
        "Check `state` and `rejected` in the first line.",
    ),
    "terminal_write_sensitive": Tool(
        SensitiveArguments,
        "terminal_write for commands that it refuses as destructive (reload, erase, dropping all peers). Use it "
        "only when the user wants that command run.",
    ),
    "terminal_write_secret": Tool(
        SecretArguments,
        "Type a stored secret and Enter at a secret prompt, and return the reply. You never see the value.",
    ),
    "terminal_read": Tool(
        ReadArguments, "Return output not yet returned, waiting for a running command. Continues a paged listing.", True
    ),
    "read_output": Tool(
        OutputArguments, "Read or search earlier output by line number, also after the session has closed.", True
    ),
    "session_status": Tool(StatusArguments, "Describe sessions: route, state and current line.", True),
    "close_session": Tool(CloseArguments, "Hang up. Types nothing, so unsaved config stays unsaved."),
}

_JSON_TYPES: dict[object, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}
_FIRST = ("session_id", "data", "enter", "key", "timeout")


def input_schema(arguments: type[Arguments]) -> dict[str, Any]:
    """Written out here because pydantic's has anyOf, which some providers reject."""
    fields = arguments.model_fields
    names = [name for name in _FIRST if name in fields and "session_id" in fields]
    return {
        "type": "object",
        "properties": {name: _property(fields[name]) for name in [*names, *fields]},
        "required": [name for name, field in fields.items() if field.is_required()],
        "additionalProperties": False,
    }


def _property(field: FieldInfo) -> dict[str, Any]:
    choices = get_args(field.annotation) or (field.annotation,)
    if isinstance(choices[0], str):
        return {"type": "string", "enum": list(choices), "description": field.description}
    return {"type": _JSON_TYPES[choices[0]], "description": field.description}
