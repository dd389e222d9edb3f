"""Names of stored secrets, and which of them a session may type."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from ntm.errors import NtmError

KEYRING = "keyring:"


def canonical_entry(reference: str) -> str:
    """One spelling for each entry, so that no other spelling can slip past a rule."""
    name = reference.strip().removeprefix("pass:")
    parts = name.removeprefix(KEYRING).split("/")
    is_keyring = name.startswith(KEYRING)
    if (
        not name.isprintable()
        or len(name) > 500
        or (is_keyring and (len(parts) < 2 or not parts[0] or not parts[-1] or name != reference.strip()))
        or (not is_keyring and any(part in ("", ".", "..") for part in parts))
    ):
        raise NtmError(
            "invalid_argument", "A secret entry is a name such as net/core, pass:net/core or keyring:SERVICE/USER."
        )
    return name


class Scope:
    """The entries that the approval of one open_session covers."""

    def __init__(self, named: Iterable[str], globs: Iterable[str]) -> None:
        self._named = set(named)
        self._folders = {_folder(entry) for entry in self._named} - {""}
        self._globs = [glob.removeprefix("pass:") for glob in globs]

    def widened(self, globs: Iterable[str]) -> "Scope":
        return Scope(self._named, [*self._globs, *globs])

    def check(self, entry: str) -> None:
        if not (entry in self._named or _folder(entry) in self._folders or self.lists(entry)):
            raise NtmError(
                "policy_denied",
                f'This session\'s opening did not cover {entry}. Open a session with secret_entries="{entry}".',
            )

    def lists(self, entry: str) -> bool:
        return any(fnmatchcase(entry, glob) for glob in self._globs)


def _folder(entry: str) -> str:
    return entry.rpartition("/")[0]
