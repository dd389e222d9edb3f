"""Refuses what is new before descriptors run out, since then no session could even be audited."""

import contextlib
import os
import resource

from ntm.errors import NtmError

FOR_CALLS = 40  # the audit, lookups, files, watchers and further clients
_LEAST_LIMIT = 4096


def check_room(wanted: int, what: str) -> int:
    """Returns how many more there are.

    Also fits the soft limit. It is kept low, as ptyprocess closes every number below it, on macOS one by one.
    """
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = _count_open(soft) + wanted
    fitting = max(_LEAST_LIMIT, 2 * needed)
    with contextlib.suppress(OSError, ValueError):  # macOS has a ceiling of its own, below the hard limit
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (fitting if hard == resource.RLIM_INFINITY else min(fitting, hard), hard)
        )
    if needed > (limit := resource.getrlimit(resource.RLIMIT_NOFILE)[0]):
        raise NtmError(
            "limit_exceeded",
            f"The daemon may hold only {limit} file descriptors, which leaves no room for {what}. Close some sessions, "
            "or ask the operator to raise `ulimit -Hn` and run `ntm stop`.",
        )
    return limit - needed


def _count_open(limit: int) -> int:
    try:
        return len(os.listdir("/dev/fd"))
    except OSError:  # not even one is left
        return limit
