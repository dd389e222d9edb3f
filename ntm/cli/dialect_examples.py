"""Runs a dialect's examples against the whole rulebook, for the tests and for `ntm check`."""

import re
from collections.abc import Iterator

from ntm.dialects.commands import CommandClass
from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import Examples
from ntm.masking.masker import Masker
from ntm.masking.rules import mask_rules_of
from ntm.masking.vault import TOKEN, Vault

MARKED_SECRET = re.compile("«(.*?)»", re.DOTALL)


def failed_examples(examples: Examples, rules: Rulebook, family: str = "") -> Iterator[str]:
    """`family` names the dialect that the examples are from, whose reads then apply."""
    commands = rules.permits(frozenset([family])).commands
    for kind, lines in examples.lines.items():
        for line in lines:
            if rules.kind(line) != kind:
                yield f"{line!r} is taken for {rules.kind(line)}, not {kind}"
    for line in examples.errors + examples.not_errors:
        if bool(rules.is_error(line)) != (line in examples.errors):
            yield f"{line!r} is {'' if rules.is_error(line) else 'not '}taken for an error"
    for line in examples.refusals:
        if not rules.is_error(line) and (rules.is_notice(line) or not rules.has_refusal_words(line)):
            yield f"{line!r} is not taken for a refusal"
    for line in examples.harmless:
        is_success = rules.is_success(line) and not rules.has_refusal_words(line)
        if rules.is_error(line) or not (rules.is_notice(line) or is_success):
            yield f"{line!r} is not taken for harmless"
    for line in examples.logs:
        if not rules.is_log(line):
            yield f"{line!r} is not taken for a log message"
    for expected in CommandClass:
        for line in getattr(examples, str(expected)):
            if (found := commands.classify(line)) is not expected:
                yield f"{line!r} is classed as {found}, not {expected}"
    for text in examples.masked + examples.untouched:
        masker = Masker(mask_rules_of(rules), Vault(), "example")
        masked = masker.push(MARKED_SECRET.sub(r"\1", text.rstrip("\n")) + "\n") + masker.release()
        if TOKEN.sub("«»", masked).rstrip("\n") != MARKED_SECRET.sub("«»", text).rstrip("\n"):
            yield f"{text!r} is masked as {masked!r}"
