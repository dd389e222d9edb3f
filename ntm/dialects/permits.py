"""What the dialects of one device's possible families allow."""

import re
from collections.abc import Sequence

from ntm.dialects.commands import Classifier
from ntm.dialects.patterns import ENDING, any_of, listed
from ntm.dialects.schema import Dialect


class Permits:
    def __init__(self, dialects: Sequence[Dialect], every_family: Sequence[Dialect], *, in_config: bool) -> None:
        self.is_line_question = any_of(listed(dialects, "line_questions"), ENDING).search
        self.is_shell = any(dialect.family.shell for dialect in dialects)
        self.line_end = next((dialect.line_end for dialect in dialects if dialect.line_end), None)
        self.commands = Classifier(
            [dialect.commands for dialect in every_family],
            [dialect.commands for dialect in dialects],
            in_config=in_config,
        )
        self._clearing = [rule for dialect in dialects for rule in dialect.clear_line]

    def clear_line_key(self, prompt: str) -> str | None:
        """None if no rule names another than the usual one."""
        return next((rule.key for rule in self._clearing if re.fullmatch(rule.prompt, prompt)), None)
