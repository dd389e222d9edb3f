"""Turns the arguments of terminal_write into a job, and refuses those that contradict each other."""

from ntm import keys
from ntm.errors import NtmError
from ntm.server import tools
from ntm.service.jobs import Job
from ntm.service.reporting import View
from ntm.service.scripts import Script
from ntm.sessions.input.repeating import Repeat
from ntm.sessions.input.write_order import BREAK, Write, split_lines
from ntm.sessions.output.patterns import Pattern

_CLASHES = {
    "file": ("data", "key", "allow_plaintext_password"),
    "values": ("key",),
    "diff": ("diff_with",),
    "until": ("key", "wait_for", "force", "allow_plaintext_password"),
}


def job_of(arguments: tools.WriteArguments, *, approved: bool) -> Job:
    _check_together(arguments)
    view = View(
        pattern_of(arguments.grep, "grep"),
        arguments.context,
        diff=bool(arguments.diff or arguments.diff_with),
        ignore=pattern_of(arguments.ignore, "ignore"),
        counts_only=bool(arguments.save_as),
        is_file=bool(arguments.file),
    )
    script = (
        Script(arguments.file, arguments.from_line, arguments.values) if arguments.file or arguments.values else None
    )
    repeat = Repeat(Pattern(arguments.until, "until"), arguments.every) if arguments.until else None
    return Job(_order(arguments, approved), view, script, repeat, arguments.save_as, arguments.diff_with)


def _check_together(arguments: tools.WriteArguments) -> None:
    given = {name for name in arguments.model_fields_set if getattr(arguments, name)}
    for name in sorted(given & _CLASHES.keys()):
        if other := next(filter(given.__contains__, _CLASHES[name]), None):
            raise NtmError("invalid_argument", f"Give {name} or {other}, not both.")
    if arguments.from_line > 1 and not arguments.file:
        raise NtmError("invalid_argument", "from_line needs file.")
    if arguments.ignore and not (arguments.diff or arguments.diff_with):
        raise NtmError("invalid_argument", "ignore needs diff or diff_with.")
    if arguments.until and not (arguments.enter and arguments.pager):
        raise NtmError("invalid_argument", "until needs whole output: leave enter and pager true.")


def pattern_of(source: str | None, argument: str) -> Pattern | None:
    return Pattern(source, argument) if source else None


def _order(arguments: tools.WriteArguments, approved: bool) -> Write:
    data, enter, key = arguments.data, arguments.enter, None
    if arguments.key and data:
        raise NtmError("invalid_argument", "Give data or key, not both.")
    if arguments.key:
        key = BREAK if arguments.key.strip().lower() == BREAK else keys.key_text(arguments.key)
        if key is None and len(arguments.key) > 1:
            raise NtmError("invalid_argument", f"Unknown key. {tools.WriteArguments.model_fields['key'].description}")
        data, enter = None if key else arguments.key, False
    if data is not None and len(data) == 1 and keys.CONTROL.match(data) and data not in "\r\n":
        data, key = None, data  # a lone control character is a key, and gets no Enter
    if key is None and not arguments.file and (data is None or not (data or enter)):
        raise NtmError("invalid_argument", 'Give data, key or file. data="" is a bare Enter.')
    lines, ends_in_break = ([], False) if data is None else split_lines(data)
    return Write(
        lines,
        enter or ends_in_break,
        key,
        arguments.timeout,
        pattern_of(arguments.wait_for, "wait_for"),
        arguments.pager,
        arguments.stop_on_error,
        arguments.force,
        approved,
        arguments.allow_plaintext_password,
        pattern_of(arguments.allow_output, "allow_output"),
    )
