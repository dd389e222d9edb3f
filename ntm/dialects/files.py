"""Loads the built-in dialect files and the user's own."""

import re
from functools import lru_cache
from pathlib import Path

from ntm import yaml_file
from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import Dialect, pattern_problem

BUILT_IN = Path(__file__).parent / "builtin"


def files_in(folder: Path) -> list[Path]:
    found = folder.glob("[!.]*")
    return sorted(path for path in found if path.suffix.lower() in (".yml", ".yaml"))


def load_dialect(path: Path) -> Dialect:
    dialect = yaml_file.load(path, Dialect)
    if path.parent != BUILT_IN:  # the tests check those, and compiling each pattern alone is slow
        for pattern in dialect.patterns():
            if problem := pattern_problem(pattern):
                raise yaml_file.FileError(f"{path}: mend the pattern {pattern!r}: {problem}.")
        for pattern in [
            *dialect.text_commands,
            *dialect.menus,
            *dialect.config_prompts,
            *(mask.pattern for mask in dialect.masks),
        ]:
            if not any(group in pattern for group in ("(", "<value>", "<rest>", "<phrase>")):
                raise yaml_file.FileError(f"{path}: the pattern {pattern!r} needs a (group).")
    return dialect


def load_rulebook(config_dir: Path | None = None) -> Rulebook:
    own = files_in(config_dir / "dialects") if config_dir else []
    return _rulebook(tuple((path, path.exists() and path.stat().st_mtime_ns) for path in own))


@lru_cache(maxsize=8)
def _rulebook(own: tuple[tuple[Path, int], ...]) -> Rulebook:
    # The user's come first, so that their pager keys and line-clearing keys win a tie.
    try:
        dialects = {str(path): load_dialect(path) for path in [*dict(own), *files_in(BUILT_IN)]}
        return Rulebook(dialects, [str(path) for path, _ in own])
    except re.error as error:
        names = ", ".join(str(path) for path, _ in own)
        raise yaml_file.FileError(
            f"{names}: the patterns clash when joined: {error.msg}. Use no named groups."
        ) from None
