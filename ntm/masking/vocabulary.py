"""The dialects' words for secrets, and how surely a name is that of one."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache

from ntm.dialects.schema import Dialect

_PARTS = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+")
_ORDINARY_WORD = re.compile(r"[A-Za-z][a-z-]*|[A-Z-]+")
_PUNCTUATION = ".,;:!()[]"


class Strength(IntEnum):
    NONE = 0
    VAGUE = 1  # its value is a secret only if it looks random
    WEAK = 2  # or unusual
    STRONG = 3  # whatever it looks like


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, words)) or "(?!)")


class Vocabulary:
    def __init__(self, dialects: Sequence[Dialect]) -> None:
        lists = [dialect.secret_words for dialect in dialects]

        def words(name: str) -> frozenset[str]:
            return frozenset(word for own in lists for word in getattr(own, name))

        self._strong, self._weak, self._vague = tuple(words("strong")), words("weak"), words("vague")
        self._qualifiers, self._public, self._endings = words("qualifiers"), words("public"), words("endings")
        self._settings, self._no_values = words("settings"), words("no_values")
        self.attributes, self.articles, self.fillers = words("attributes"), words("articles"), words("fillers")
        self._contexts = [(noun, signs) for own in lists for noun, signs in own.contexts.items()]
        self.nouns = frozenset([*self._strong, *self._weak, *self._vague])
        self.types = "|".join(pattern for dialect in dialects for pattern in dialect.secret_types) or "(?!)"
        self._has_noun = _any_of(self.nouns).search
        self._signs_for = lru_cache(maxsize=256)(self._find_signs_for)
        self.strength = lru_cache(maxsize=4096)(self._strength)

    def _strength(self, name: str) -> Strength:
        """`name` is one word or several, in any style: auth-key, authKey, Auth Key."""
        if not self._has_noun(name.lower()):
            return Strength.NONE
        parts = [part.lower() for part in _PARTS.findall(name)]
        while len(parts) > 1 and (parts[-1] in self._endings or parts[-1].isdigit()):
            parts.pop()
        *before, last = parts
        last = last.rstrip("0123456789")
        if last.endswith(self._strong):
            return Strength.STRONG
        noun = next((noun for noun in (*self._weak, *self._vague) if last.endswith(noun)), "")
        glued = last.removesuffix(noun)
        if not noun or self._public.intersection([*before, glued]):
            return Strength.NONE
        if noun in self._weak and self._qualifiers.intersection([*before, glued]):
            return Strength.STRONG
        if glued and not glued.startswith(tuple(self._qualifiers)):
            return Strength.VAGUE  # bypass, monkey, or a noun after a message that had no line end
        return Strength.WEAK if noun in self._weak else Strength.VAGUE

    def has_context(self, name: str, text_to_its_end: str) -> bool:
        """Whether the words before a name make it strong, as snmp does with community."""
        has_sign = self._signs_for(name)
        return bool(has_sign and has_sign.search(text_to_its_end.lower()))

    def _find_signs_for(self, name: str) -> re.Pattern[str] | None:
        signs = [sign for noun, own in self._contexts if noun in name.lower() for sign in own]
        return _any_of(signs) if signs else None

    def is_named_in(self, label: str) -> bool:
        return any(self.strength(word) >= Strength.WEAK for word in re.findall("[A-Za-z]+", label))

    def is_ending(self, word: str) -> bool:
        return word.lower() in self._endings

    def is_public(self, word: str) -> bool:
        return word.lower() in self._public

    def is_setting(self, word: str) -> bool:
        """Whether a word after a secret's name says something about it, in place of its value."""
        word = word.rstrip(_PUNCTUATION)
        if not _ORDINARY_WORD.fullmatch(word):
            return False
        return word.lower() in self._no_values or not self._settings.isdisjoint(word.lower().split("-"))

    def is_no_value(self, text: str) -> bool:
        """It is a word such as none, or the device has hidden the value itself."""
        word = text.strip(_PUNCTUATION + "<>")
        return word.lower() in self._no_values or not word.strip('*#-xX.?{}|/>="')
