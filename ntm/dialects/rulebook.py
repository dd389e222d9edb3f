"""All dialects together. What protects applies to every device; what permits, only where its family can be."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from ntm.dialects import patterns
from ntm.dialects.commands import Classifier
from ntm.dialects.offers import Offers
from ntm.dialects.patterns import ANYWHERE, ENDING, OPENING, WHOLE, any_of
from ntm.dialects.permits import Permits
from ntm.dialects.schema import Dialect, Family, Kind, LogBlock, Pager

_LOOK_BACK = 240  # prompts, questions and markers are short, and matching must not grow with a line
_ASKING: tuple[Kind, ...] = ("question", "secret", "password", "username")
_LISTS_MESSAGES = re.compile(r"(?i)\b(?:(?:sys)?log|alarm|trap|event|tech|diag|support)")
_UNFIT_FOR_A_KEY = re.compile(r"[^\w./:-]", re.ASCII)
_ASKS_TO_CHOOSE = re.compile(r"(?i)\?|\b(?:y|yes|n|no|confirm)[\])]|\bkey to\b")
_JOINT = re.compile(r"(?<=[a-z\d.;)!])(?=[A-Z]|--|\.{4})")
_FILE_MARKER = Pager(marker=r"(?:\S*/)?([^\s/]+)(?: \(file 1 of \d+\))?")


class Marker(NamedTuple):
    pager: Pager
    start: int


def _marker_finder(pager: Pager) -> Callable[[str, int], re.Match[str] | None]:
    pattern = any_of([pager.marker], r"{}\s*$")
    return pattern.match if patterns.is_anchored(pager.marker) else pattern.search


class Rulebook:
    def __init__(self, by_name: Mapping[str, Dialect], users_own: Collection[str] = ()) -> None:
        self._by_name, self._users_own = by_name, users_own
        self.dialects = dialects = list(by_name.values())

        def listed(*names: str) -> list[str]:
            return patterns.listed(dialects, *names)

        # In order of precedence: `New password>` is no prompt, and `One-time password:` no password.
        self._kinds: list[tuple[Kind, re.Pattern[str]]] = [
            ("secret", any_of(listed("secrets"), ENDING)),
            ("password", any_of(listed("passwords"), ENDING)),
            ("username", any_of(listed("usernames"), ENDING)),
            ("question", any_of(listed("questions", "one_key_questions", "line_questions"), ENDING)),
            ("continuation", any_of(listed("continuations"), WHOLE)),
            ("progress", any_of(listed("progress"), ENDING)),
            ("other", any_of(listed("not_prompts"), WHOLE)),
            ("prompt", any_of(listed("prompts"), WHOLE)),
        ]
        self.is_not_prompt = dict(self._kinds)["other"].match
        self.is_flashing_prompt = any_of(listed("flashing_prompts"), WHOLE).match
        self.is_one_key = any_of(listed("one_key_questions"), ENDING).search
        self.is_error = any_of(listed("errors"), OPENING).match
        self._glued_error = any_of(listed("errors"), r"(?<=[a-z\d.])(?: {{2,}}+)?(?:{})")
        self.has_refusal_words = any_of(listed("refusal_words"), ANYWHERE).search
        self.is_notice = any_of(listed("notices"), OPENING).match
        self.is_success = any_of(listed("successes"), ANYWHERE).search
        self.says_connected = any_of(listed("connections"), ANYWHERE).search
        self.is_log = any_of(listed("logs"), OPENING).match
        self._log_anywhere = any_of(listed("logs"), r"(?=.{{0,80}}%)(?:{})")
        self.next_log_in_line = re.compile(r"%%?[A-Z\d][\w/-]{2,60}[:(]").search  # where `before_log` may find one
        self._log_lines = any_of(listed("logs"), r"(?m)(?>(?:[ \t]*+(?:{}).*+\n)*)")
        self._blocks = [block for dialect in dialects for block in dialect.log_blocks]
        starts = [block.start for block in self._blocks]
        self._block_start = any_of(starts, OPENING)
        self.next_log = any_of([*listed("logs"), *starts], r"(?m)\n[ \t]*+(?:{})").search
        self.is_login_failure = any_of(listed("login_failures"), ANYWHERE).search
        self.asks_to_save = any_of(listed("saving_questions"), ANYWHERE).search
        self._menus = [re.compile(pattern) for pattern in listed("menus")]
        self._config_prompts = [re.compile(pattern) for pattern in listed("config_prompts")]
        self._renames = [re.compile(pattern) for pattern in listed("renames")]
        self._text_commands = [re.compile(pattern) for pattern in listed("text_commands")]
        self._text_notices = [re.compile(pattern) for pattern in listed("text_notices")]
        pagers = sorted((pager for dialect in dialects for pager in dialect.pagers), key=lambda pager: pager.by_form)
        self._pagers = [(pager, _marker_finder(pager)) for pager in pagers]
        self._labels_for_all = listed("labels_for_all")
        self._pages_file = any_of(listed("file_pagers"), OPENING).match
        tables = [dialect.commands for dialect in dialects]
        self.commands = Classifier(tables, tables)  # for whatever does not depend on the family
        self.kind = lru_cache(maxsize=512)(self._kind)
        self.marker = lru_cache(maxsize=512)(self._marker)
        self.permits = lru_cache(maxsize=64)(self._permits)

    def _kind(self, line: str) -> Kind:
        """What an unfinished line looks like, knowing nothing about the session."""
        if self.marker(line):
            return "pager"
        start = max(0, len(line) - _LOOK_BACK)
        kinds = [kind for kind, pattern in self._kinds if pattern.search(line, start)]
        if "question" in kinds and _ASKS_TO_CHOOSE.search(line, start):
            return "question"  # about a password, perhaps, and not for one
        return kinds[0] if kinds else "other"

    def asks(self, line: str) -> bool:
        return self.kind(line) in _ASKING

    def _marker(self, line: str) -> Marker | None:
        found = self._longest_marker(line, by_form=not self.is_log(line)) or self._marker_on_message(line)
        return found and found._replace(pager=self._with_key_for_all(found.pager, line[found.start :]))

    def _longest_marker(self, line: str, *, by_form: bool) -> Marker | None:
        start, best = max(0, len(line) - _LOOK_BACK), None
        for pager, find in self._pagers:
            if pager.by_form and (best or not by_form):
                break
            found = find(line, start)
            if found and (best is None or found.start() < best.start):
                best = Marker(pager, found.start())
        return best

    def _marker_on_message(self, line: str) -> Marker | None:
        """A message with no line end has the marker on its line. The shortest reading spares most of the message."""
        joints = _JOINT.finditer(line, max(0, len(line) - _LOOK_BACK)) if self.is_log(line) else ()
        for start in reversed([joint.start() for joint in joints]):
            if (found := self._longest_marker(line[start:], by_form=True)) and not found.pager.weak:
                return found._replace(start=start + found.start)
        return None

    def _with_key_for_all(self, pager: Pager, marker: str) -> Pager:
        if pager.all or pager.live or pager.key == pager.quit:
            return pager
        key = self._offers.key_for_all(marker, pager.quit)
        return pager.model_copy(update={"all": key}) if key else pager

    @cached_property
    def _offers(self) -> Offers:
        """Its patterns are long, and many sessions never meet a pager."""
        return Offers(self._labels_for_all)

    def pager_of_file(self, command: str, line: str) -> Pager | None:
        """If the command pages a file, and the line is that file's name."""
        name = self._pages_file(command) and re.fullmatch(_FILE_MARKER.marker, line[-_LOOK_BACK:])
        return _FILE_MARKER if name and name[1] in re.split(r"""[\s/'"]""", command) else None

    def before_log(self, line: str) -> str | None:
        """What stands before a log message in the line; None if it holds none.

        In mid-line only a message with a %FACILITY counts, since listings hold bare times too.
        """
        if self.is_log(line):
            return ""
        found = "%" in line and self._log_anywhere.search(line, 0, 2 * _LOOK_BACK)
        return line[: found.start()] if found else None

    def error_glued_to(self, message: str) -> str:
        """A refusal that starts right after the message's last letter."""
        start = 0
        while found := self._glued_error.search(message, start + 1):
            start = found.start()
            rest = message[start:]
            # A pattern that takes any word also matches a letter earlier or later, and so marks no joint.
            neighbours = [self.is_error(message[start - 1 :]), self.is_error(rest[1:])]
            ends = [match.end() + offset for match, offset in zip(neighbours, (-1, 1), strict=True) if match]
            is_word = rest[0].isalnum() and found.end() - start in ends
            if not is_word:
                return rest
        return ""

    def end_of_logs(self, lines: str, start: int, stop: int) -> int:
        """Where the run of log lines ends that begins at `start`."""
        found = self._log_lines.match(lines, start, stop)
        return found.end() if found else start

    def log_block(self, line: str) -> LogBlock | None:
        """The kind of multi-line message that this line starts."""
        if not self._block_start.match(line):
            return None
        return next((block for block in self._blocks if re.match(block.start, line.lstrip())), None)

    def families_of(self, prompt: str, greeting: str) -> frozenset[str]:
        """The dialects that a device can belong to. With no prompt yet, those that its greeting names."""
        families = {name: dialect.family for name, dialect in self._by_name.items()}
        named = {name for name, own in families.items() if any(re.search(text, greeting) for text in own.banners)}
        return self.families_with(prompt, [name for name, own in families.items() if own.prompts]) | named

    def families_with(self, prompt: str, candidates: Iterable[str]) -> frozenset[str]:
        """Those of the candidates that can show this prompt."""
        shapes = {name: self._by_name[name].family.prompts for name in candidates}
        text = prompt.strip()[-_LOOK_BACK:]
        return frozenset(
            name for name, own in shapes.items() if not own or any(re.fullmatch(shape, text) for shape in own)
        )

    def _permits(self, families: frozenset[str], in_config: bool = False) -> Permits:
        exclusive = {name for name in families if name in self._by_name and self._by_name[name].family.exclusive}

        def applies(name: str, family: Family) -> bool:
            if exclusive and name not in self._users_own:
                return name in exclusive
            return name in families or not (family.prompts or family.banners)

        return Permits(
            [dialect for name, dialect in self._by_name.items() if applies(name, dialect.family)],
            self.dialects,
            in_config=in_config,
        )

    def menu_in(self, prompt: str) -> str:
        """The path that the prompt shows, which the device puts before each command."""
        return next((found[1] for pattern in self._menus if (found := pattern.search(prompt))), "")

    def config_mode_in(self, prompt: str) -> str:
        """The name of the mode, if this prompt is one at which a device is configured."""
        found = next(filter(None, (pattern.search(prompt.strip()) for pattern in self._config_prompts)), None)
        return (_UNFIT_FOR_A_KEY.sub("_", found[1] or "")[:60] or "config") if found else ""

    def name_given_by(self, command: str) -> str:
        """The device's new name, if the command sets one."""
        return next((found[1] for pattern in self._renames if (found := pattern.match(command))), "")

    def lists_messages(self, command: str) -> bool:
        return bool(_LISTS_MESSAGES.search(command))

    def text_end_after_command(self, command: str) -> str | None:
        """The delimiter, if this command starts free text and does not also end it."""
        for pattern in self._text_commands:
            if (found := pattern.match(command)) and found[1] not in command[found.end() :]:
                return found[1]
        return None

    def text_end_after_notice(self, line: str) -> str | None:
        """The delimiter ("" if none is named), if the device says here that it takes free text."""
        for pattern in self._text_notices:
            if found := pattern.search(line):
                return found[1] if pattern.groups else ""
        return None
