"""Whether a reply says that the device refused its line."""

from ntm.dialects.commands import CommandClass
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.reply import Reply

_LISTING_LINES = 12


def is_refusal(reply: Reply, command: str, rules: Rulebook) -> bool:
    if not reply:
        return False
    lines = reply.first_lines()
    # A listing may quote errors, but a refusal comes first. A failed change may say so last.
    if rules.commands.classify(command) is not CommandClass.READ:
        suspects = [*lines[:8], *reply.last_lines()[-3:], *reply.cut_lines]
    elif len(lines) > _LISTING_LINES:
        suspects = lines[:1]
    else:
        suspects = [*lines[:3], *reply.cut_lines]
    return any(map(rules.is_error, suspects))
