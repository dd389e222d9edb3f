"""Classes a command line as a read, a change or destructive, by the dialects' command tables."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import dropwhile

from ntm.dialects.command_tables import Table
from ntm.dialects.schema import Commands


class CommandClass(IntEnum):
    READ = 0
    CHANGE = 1
    DESTRUCTIVE = 2

    def __str__(self) -> str:
        return self.name.lower()


_MAX_WORDS = 64  # no table looks further, and `...` must not cost more with a longer line
_MAX_PREFIXES = 6
_CACHED_LINES = 4096  # a paste is judged whole, and then line by line
_QUOTED = r""""(?>(?:[^"\\]|\\.)*)"|(?<!\w)'[^']*+'"""
_PIECE = re.compile(rf"{_QUOTED}|(?<![$<])\([\w|.*^-]*+\)|&&|\|\||[;|&{{}}>]|[^\"';|&{{}}>(]+|.")
_NESTED = re.compile(r"\[([^\[\]]*)|[$<]\(([^()]*)|`([^`]*)")
_BRACKETED = re.compile(r"(?<!\S)\[([^\[\]]*+)\]")
_HARMLESS_REDIRECTION = re.compile(r"\d?> ?(?:/dev/null|&\d)(?!\S)")
_SUBSTITUTION = re.compile(r"[$<]\(|`")


def _table(dialects: Sequence[Commands], name: str) -> Table:
    return Table(commands.expanded(source) for commands in dialects for source in getattr(commands, name))


class Classifier:
    def __init__(self, every: Sequence[Commands], own: Sequence[Commands], *, in_config: bool = False) -> None:
        """`own` are the dialects of the device's possible families. Only they can make a command milder."""
        self._classes = {kind: _table(own, str(kind)) for kind in (CommandClass.READ, CommandClass.CHANGE)}
        self._classes[CommandClass.DESTRUCTIVE] = _table(every, "destructive")
        self._further_reads, self._in_config = _table(own, "read_outside_config"), in_config
        self._prefixes, self._own_prefixes = _table(every, "prefixes"), _table(own, "prefixes")
        self._hops, self._remote_logins = _table(every, "hops"), _table(every, "remote_logins")
        self._remarks, self._filters = _table(own, "remarks"), _table(own, "filters")
        self._modes, self._spellings = _table(every, "modes"), _table(every, "spellings")
        self._writing_filters = _table(every, "writing_filters")
        # Elsewhere, brackets also hold lists and character classes, so only a known command counts.
        self._unknown_in_brackets = (
            CommandClass.CHANGE if any(commands.nested for commands in own) else CommandClass.READ
        )
        self.classify = lru_cache(maxsize=_CACHED_LINES)(self._classify)
        self.spelled_out = lru_cache(maxsize=256)(self._spelled_out)
        self.is_remote_login = lru_cache(maxsize=256)(self._is_remote_login)

    def is_hop(self, line: str) -> bool:
        """Whether another prompt is likely to follow this command."""
        return self._starts_with(self._hops, line) or self.is_remote_login(line)

    def _is_remote_login(self, line: str) -> bool:
        return self._starts_with(self._remote_logins, line)

    def _starts_with(self, table: Table, line: str) -> bool:
        words = _words(line)
        prefix = self._prefixes.length(words)
        return bool(table.weight(words) or (prefix and table.weight(words[prefix:])))

    def is_listed_change(self, line: str) -> bool:
        """As opposed to one that is a change because no table knows it."""
        return bool(self._classes[CommandClass.CHANGE].weight(_words(line)))

    def is_listed(self, line: str) -> bool:
        words = _words(line)
        return not self._remarks.weight(words) and any(
            table.weight(words) for table in (*self._classes.values(), self._further_reads)
        )

    def only_changes_mode(self, line: str) -> bool:
        return bool(self._modes.weight(_words(line)))

    def _spelled_out(self, line: str) -> str:
        """One spelling for `sh run` and `do show running-config`, where the dialects can tell."""
        command, *filters = line.split("|")
        words = command.split()
        for start in (0, self._prefixes.length(_words(command))):
            if full := self._spellings.spelled_out([word.lower() for word in words[start:]]):
                words = [*full, *words[start + len(full) :]]
                break
        stages = [words]
        for stage in map(str.split, filters):
            stages.append([*self._filters.spelled_out(stage[:1]), *stage[1:]] if self._filters.weight(stage) else stage)
        return " | ".join(map(" ".join, stages))

    def is_comment(self, line: str) -> bool:
        return bool(self._remarks.weight(_words(line))) and self.classify(line) is CommandClass.READ

    def _classify(self, line: str, depth: int = 0) -> CommandClass:
        if "\t" in line or "?" in line:
            # A device acts on these keys and leaves them out of the line. Tab may also end a word.
            readings = {line.replace("?", "").replace("\t", tab) for tab in ("", " ")}
            return max(self._classify(reading, depth) for reading in readings)
        if self._remarks.weight(_words(line)):
            return self._known_class(line, CommandClass.CHANGE, depth)
        worst = CommandClass.CHANGE if _SUBSTITUTION.search(line) else CommandClass.READ
        in_filter = False
        for separator, stage in _stages(_HARMLESS_REDIRECTION.sub("", line)):
            words = _words(stage)
            if separator.endswith("|") and self._writing_filters.weight(words):
                worst = max(worst, CommandClass.CHANGE, self._known_class(stage, CommandClass.CHANGE, depth))
            elif separator.endswith("|") and self._filters.weight(words):
                in_filter = True
            elif not (in_filter and separator in ("|", ">")):  # else part of `| include up|down`
                in_filter = False
                worst = max(worst, self._known_class(stage, CommandClass.CHANGE, depth))
                if ">" in separator:
                    worst = max(worst, CommandClass.CHANGE)
            if not in_filter or _SUBSTITUTION.search(stage):
                worst = max([worst, *self._nested_classes(stage, depth)])
        return worst

    def _nested_classes(self, stage: str, depth: int) -> Iterator[CommandClass]:
        if not (_SUBSTITUTION.search(stage) or "$[" in stage):
            stage = re.sub(_QUOTED, "", stage)
        for nested in _NESTED.finditer(stage):
            yield self._known_class(nested[nested.lastindex or 0], self._unknown_in_brackets, depth)

    def _known_class(self, command: str, otherwise: CommandClass, depth: int) -> CommandClass:
        words = _words(command)
        if not words:
            return CommandClass.READ
        weight, listed = max((table.weight(words), kind) for kind, table in self._classes.items())
        if (depth or not self._in_config) and (further := self._further_reads.weight(words)) > weight:
            weight, listed = further, CommandClass.READ
        kind, length = listed if weight else otherwise, self._prefixes.length(words)
        if not length or kind is CommandClass.DESTRUCTIVE:
            return kind
        if depth > _MAX_PREFIXES:
            return CommandClass.DESTRUCTIVE
        inner = list(dropwhile(lambda word: word.startswith("-"), words[length:]))
        if (option := words[length - 1]).startswith("-"):  # it may bring further commands
            inner = [";" if word == option else word for word in inner]
        inner_kind = self._classify(" ".join(inner), depth + 1)
        if self._own_prefixes.length(words):
            return max(inner_kind, listed) if weight else inner_kind
        # Another family's prefix may be a command of its own here, as `run` and `top` are.
        return inner_kind if inner_kind is CommandClass.DESTRUCTIVE else kind


def _words(text: str) -> list[str]:
    if "[" in text:
        text = _BRACKETED.sub(lambda found: f"<{'_'.join(found[1].split())}>", text)
    words = [word.strip("\"'\\()") for word in text.lower().split(maxsplit=_MAX_WORDS)[:_MAX_WORDS]]
    if words and "/" in words[0]:
        # /system/reboot and /system reboot both become `/ system reboot`.
        words = ["/", *filter(None, words[0].split("/")), *words[1:]][:_MAX_WORDS]
    return words


def _stages(line: str) -> Iterator[tuple[str, str]]:
    """Each command or filter of a line, after its separator. A | or > that follows a blank keeps it."""
    separator, stage = ";", [""]
    for piece in _PIECE.findall(line):
        if piece in (";", "&", "&&", "||", "|", "{", "}", ">"):
            yield separator, "".join(stage)
            separator = " " * stage[-1].endswith(" ") + piece if piece in "|>" else ";"
            stage = [""]
        else:
            stage.append(piece)
    yield separator, "".join(stage)
