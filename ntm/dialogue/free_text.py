"""Banners and the like, which a device takes line by line with no prompt."""

from typing import NamedTuple

from ntm.dialects.rulebook import Rulebook


class FreeText(NamedTuple):
    delimiter: str  # "" if the device has named none
    may_end_at_blank_line: bool = False

    def is_ended_by(self, line: str) -> bool:
        return bool(self.delimiter) and self.delimiter in line


def announced_in(line: str, rules: Rulebook) -> FreeText | None:
    delimiter = rules.text_end_after_notice(line)
    return None if delimiter is None else FreeText(delimiter, "blank line" in line)


def begun_by(command: str, rules: Rulebook) -> FreeText | None:
    delimiter = rules.text_end_after_command(command)
    return None if delimiter is None else FreeText(delimiter)
