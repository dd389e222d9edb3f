"""Finds a secret by the name before it: after a keyword or an option, a label, an = or a tag."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ntm.masking.looks import Look, look_of
from ntm.masking.spans import Span
from ntm.masking.vault import TOKEN
from ntm.masking.vocabulary import Strength, Vocabulary

_REST_OF_NAME = re.compile(r"[\w.-]*\w-?")
_START_OF_NAME = re.compile(r"([\w.-]*[A-Za-z])?[\d_.-]*(?: ([A-Za-z-]+)(?!\w))?")  # and the word before it, backwards
# A quoted value may lack its closing quote, since the line may be unfinished.
_QUOTED = r"""\\"((?:(?!\\").)*)(?:\\")?|"((?>(?:[^"\\]|\\.)*))"?|'([^']*+)(?:'(?=[\s;,)}\]]|$)|$)"""
_VALUE = re.compile(rf"\s*+(?:{_QUOTED}|(\S*[^\s;]|;))")
_BARE = 4  # the group of a value with no quotes
_FURTHER_WORD = re.compile(r" ([A-Za-z]++|\d{1,2})\b")
_SEPARATOR = re.compile(
    r"""(?P<tag>(?:[ ][\w:-]+="[^"]*")*>)
    | (?P<json>\\?["']\]?[ ]?(?::|=>?)[ ]*)
    | (?P<equals>=(?![ =>]))
    | (?:[ ]?\([^()]{1,30}\))? (?P<label>[ \t.]*+(?::=|:(?![:/])|=>?(?!=))|[ ]?\.{3,}|(?<=\.\.\.))[ \t]*+""",
    re.VERBOSE,
)
_HAS_SEPARATOR = re.compile(r"[:=>.]")
_FIELD = re.compile(r"\S+(?: (?![\w-]+ ?[:=])\S+)*?(?=[,;]?(?:  | [\w-]+ ?[:=]|\s*$)|, )")
_ELEMENT_TEXT = re.compile(r"\s*(?:<!\[CDATA\[)?(<secret:\d+>|<redacted>|[^<\s](?:(?!\]\]>)[^<])*)")
_BEFORE_VALUE = re.compile(r'[ \t]|"(?![\s,:}\]]|$)')
_OPTION = re.compile(r"--?[a-z][A-Za-z-]*")
_PLACEHOLDER = re.compile(r"<[\w .-]+>|\$\{?[A-Z_]+\}?|\{\{.*|PASSWORD|SECRET")
_PLACE_OR_TIME = re.compile(r"(?:/[a-z\d._-]+)+/?|[a-z]+://\S*|\d+:\d\d:\d\d")
_COLUMN_GAPS = ("   ", "\t\t")
_SHORTEST_NUMBER = 4  # shorter ones are ids and counts
_MAX_TYPES, _MAX_WORDS_AFTER = 6, 12
_NEEDED = {Strength.STRONG: Look.PLAIN, Strength.WEAK: Look.UNUSUAL, Strength.VAGUE: Look.RANDOM}


@dataclass(slots=True)
class _Name:
    text: str
    start: int
    end: int
    previous: str  # the word before it, in lower case


@dataclass(slots=True)
class _Value:
    text: str
    span: Span  # without its quotes
    end: int
    is_quoted: bool


def _name_around(line: str, backwards: str, position: int) -> _Name:
    rest, before = _REST_OF_NAME.match(line, position), _START_OF_NAME.match(backwards, len(line) - position)
    assert rest and before
    start = position - len(before[1] or "")
    return _Name(line[start : rest.end()], start, rest.end(), (before[2] or "")[::-1].lower())


def _value_at(line: str, position: int) -> _Value | None:
    if not (found := _VALUE.match(line, position)):
        return None
    group = found.lastindex or 0
    return _Value(found[group], found.span(group), found.end(), group != _BARE)


class NamedValues:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        self._types = re.compile(rf"(?: ++({vocabulary.types})(?=;?(?: |$))){{1,{_MAX_TYPES}}}", re.IGNORECASE)

    def find(self, line: str, nouns: Iterable[tuple[int, int, int]], *, is_unfinished: bool) -> list[Span]:
        """`nouns` have their number, start and end. In an unfinished line, it also finds what may grow into one."""
        found: list[Span] = []
        backwards, name_end, masked = line[::-1], 0, range(0)
        for _, noun_start, _ in nouns:
            if noun_start < name_end or noun_start in masked:
                continue
            name = _name_around(line, backwards, noun_start)
            name_end = name.end
            is_name = self._words.strength(name.text) and not (name.start and TOKEN.match(line, name.start - 1))
            if is_name and (spans := list(self._after_name(line, name, is_unfinished))):
                masked = range(*spans[0])
                found += spans
        return found

    def _after_name(self, line: str, name: _Name, is_unfinished: bool) -> Iterator[Span]:
        if separator := self._separator_after(line, name):
            return self._after_separator(line, name, separator, is_unfinished)
        return self._after_keyword(line, name, is_unfinished) if _BEFORE_VALUE.match(line, name.end) else iter(())

    def _separator_after(self, line: str, name: _Name) -> re.Match[str] | None:
        """A label's name may go on in further words, as in `Key string 2:`."""
        if not _HAS_SEPARATOR.search(line, name.end):
            return None
        end = name.end
        while (word := _FURTHER_WORD.match(line, end)) and (self._words.is_ending(word[1]) or word[1].isdigit()):
            end = word.end()
        separator = _SEPARATOR.match(line, end)
        return separator if separator and (end == name.end or separator.lastgroup == "label") else None

    def _after_separator(self, line: str, name: _Name, separator: re.Match[str], is_unfinished: bool) -> Iterator[Span]:
        form, words = separator.lastgroup, self._words
        label = f"{name.previous} {name.text}" if form == "label" else name.text
        strength = words.strength(label)
        if not strength:
            return
        if words.has_context(name.text, label) or (form == "equals" and strength is Strength.WEAK):
            strength = Strength.STRONG
        value = self._element_text(line, name, separator) if form == "tag" else _value_at(line, separator.end())
        if not value or (form != "tag" and line[separator.end()].isspace()):
            return
        if form == "json" and not value.is_quoted:
            value = replace(value, text=(bare := value.text.rstrip(",}")), span=_span_of(bare, value.span[0]))
        if is_unfinished and value.end == len(line):
            yield value.span
        elif form == "label" and not value.is_quoted:
            yield from self._field(line, name, value, strength)
        elif self._is_labelled_secret(value.text, strength):
            yield value.span

    def _element_text(self, line: str, name: _Name, separator: re.Match[str]) -> _Value | None:
        opening = line[line.rfind("<", 0, name.start) : name.start]
        is_opening_tag = opening == "<" or (opening.endswith(":") and opening[1:-1].isalnum())
        found = _ELEMENT_TEXT.match(line, separator.end()) if is_opening_tag else None
        if not found or line[separator.end()].isspace():  # as in the help text `<password>  A word`
            return None
        return _Value(found[1], found.span(1), found.end(), True)

    def _field(self, line: str, name: _Name, first: _Value, strength: Strength) -> Iterator[Span]:
        """What follows a label, up to the next one. Several words may be a remark."""
        start = first.span[0]
        field = _FIELD.match(line, start)
        text = field[0] if field and len(field[0]) > len(first.text) + 1 else first.text.rstrip(",")
        looks = [look_of(word.strip("(),")) for word in text.split(" ")]
        if len(looks) == 1:
            is_secret = self._is_labelled_secret(text, strength)
        elif strength is Strength.STRONG:
            is_secret = looks[0] >= Look.UNUSUAL or Look.RANDOM in looks or not self._is_remark(name, text)
        else:
            is_secret, text = looks[0] is Look.RANDOM, first.text
        if is_secret:
            yield _span_of(text, start)

    def _is_remark(self, name: _Name, text: str) -> bool:
        words = self._words
        prose = words.fillers | words.articles
        has_prose = any(word in prose or words.is_setting(word) or word[0] in "(<*" for word in text.lower().split())
        return has_prose or name.previous in words.articles or text[0].isdigit()

    def _is_labelled_secret(self, text: str, strength: Strength) -> bool:
        if self._is_stand_in(text) or (text.isdigit() and len(text) < _SHORTEST_NUMBER):
            return False
        return look_of(text) >= _NEEDED[strength]

    def _is_stand_in(self, text: str) -> bool:
        """It stands where a value would, but is something else, or the device has hidden the value itself."""
        if text.isalnum() and not text.isupper():
            return self._words.is_no_value(text)
        if _PLACEHOLDER.fullmatch(text):
            return not TOKEN.fullmatch(text)
        return self._words.is_no_value(text) or bool(_PLACE_OR_TIME.fullmatch(text))

    def _after_keyword(self, line: str, name: _Name, is_unfinished: bool) -> Iterator[Span]:
        strength = self._keyword_strength(line, name)
        if not strength:
            return
        position, last_type = self._skip_types(line, name.end)
        if last_type and strength is Strength.VAGUE and not last_type.text.isdigit():
            strength = Strength.WEAK  # `authentication md5` says more than `authentication`
        value = _value_at(line, position)
        may_be_type = last_type if strength is Strength.STRONG and last_type and " " not in last_type.text else None
        if is_unfinished and value and self._is_undecided(line, name, value):
            yield (may_be_type or value).span[0], len(line)
            return
        if may_be_type and (not value or self._is_attribute(value)):
            if is_unfinished or self._is_value_after_all(may_be_type, name):
                yield may_be_type.span
        elif value:
            is_heading = name.text[0].isupper() and value.text.isalpha() and not value.is_quoted
            is_secret = not is_heading and self._is_keywords_value(value, strength)
            if is_secret:
                yield value.span
            if value.end < len(line) and self._may_say_whose(name, value, is_secret):
                yield from self._later_values(line, value, is_unfinished)

    def _may_say_whose(self, name: _Name, first: _Value, is_secret: bool) -> bool:
        """Whether the secret itself may come after the first word."""
        if self._words.strength(name.text) is not Strength.STRONG or self._is_further_name(first.text):
            return False
        return not (is_secret and look_of(first.text) is Look.RANDOM)

    def _is_undecided(self, line: str, name: _Name, value: _Value) -> bool:
        """The value may yet grow, or the word after it may show that it is a secret."""
        if line.endswith("..") or not self._words.articles.isdisjoint(line[: name.start].lower().split()[-2:]):
            return False
        return value.end == len(line) or (value.text not in self._words.fillers and " " not in line[value.end + 1 :])

    def _keyword_strength(self, line: str, name: _Name) -> Strength:
        words, strength = self._words, self._words.strength(name.text)
        if strength is not Strength.STRONG and words.is_public(name.previous):
            return Strength.NONE
        is_in_sentence = name.previous in words.articles or line.startswith(_COLUMN_GAPS, name.end)
        if is_in_sentence or name.text[0].isupper():
            return min(strength, Strength.WEAK)
        is_strong = strength is Strength.STRONG or words.has_context(name.text, line[: name.end])
        return Strength.STRONG if is_strong else strength

    def _skip_types(self, line: str, position: int) -> tuple[int, _Value | None]:
        """Where the words end that say how a value is written, or whose it is; and the last of them."""
        if not (found := self._types.match(line, position)):
            return position, None
        return found.end(), _Value(found[1], found.span(1), found.end(), False)

    def _is_attribute(self, value: _Value) -> bool:
        return not value.is_quoted and value.text.lower() in self._words.attributes

    def _is_value_after_all(self, last_type: _Value, name: _Name) -> bool:
        """No value follows it, as in `community clear RO`."""
        is_id = last_type.text.isdigit() and "key" in name.text
        return not (is_id or self._words.is_setting(last_type.text))

    def _is_keywords_value(self, value: _Value, strength: Strength) -> bool:
        text, words = value.text, self._words
        if self._is_stand_in(text) or (_OPTION.fullmatch(text) and not value.is_quoted):
            return False
        if value.is_quoted:
            return strength > Strength.VAGUE or look_of(text) is Look.RANDOM
        if strength is not Strength.STRONG:
            return look_of(text) >= _NEEDED[strength] and not self._is_further_name(text)
        is_other_word = words.is_setting(text) or text.rstrip(".,:") in words.fillers
        return not (is_other_word or self._is_further_name(text) or text[0] in "{(|]")

    def _is_further_name(self, text: str) -> bool:
        """As in `psk pass-phrase X`, or `secret add name=a`."""
        name, equals, _ = text.lstrip("[").partition("=")
        if equals:
            return name.replace("-", "").replace(".", "").isalpha() and name.islower() and not text.endswith("=")
        return not text.isalpha() and text.islower() and not look_of(text) and bool(self._words.strength(text))

    def _later_values(self, line: str, first: _Value, is_unfinished: bool) -> Iterator[Span]:
        previous = first
        for _ in range(_MAX_WORDS_AFTER):
            if not (value := _value_at(line, previous.end)):
                return
            may_grow = is_unfinished and value.end == len(line)
            is_plain_name = self._is_attribute(previous) or self._is_further_name(value.text)
            if not is_plain_name and (may_grow or look_of(value.text) is Look.RANDOM):
                yield value.span
            previous = value


def _span_of(text: str, start: int) -> Span:
    return start, start + len(text)
