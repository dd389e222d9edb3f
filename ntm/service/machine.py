"""What a real server takes from its machine: the operator's files, and client programs."""

import asyncio
import threading
import time
from collections.abc import Callable
from pathlib import Path
from weakref import WeakSet

from ntm import paths
from ntm.audit import Audit
from ntm.connect.route import Route
from ntm.dialects.files import load_rulebook
from ntm.errors import NtmError
from ntm.masking.rules import mask_rules_of
from ntm.policy.settings import load_policy
from ntm.saved.store import Store
from ntm.service import descriptors
from ntm.service.heap import Heap
from ntm.service.hub import Hub
from ntm.service.service import Service
from ntm.sessions.approval import Approval, Settings
from ntm.sessions.link.client import ClientLink, start_client
from ntm.sessions.link.protocol import Link
from ntm.yaml_file import FileError

_PLENTY, _ROOMY_S = 2000, 0.3  # far more descriptors than can be taken in that time
_building_rules = threading.Lock()  # or a call that comes during the warm-up would build them a second time


async def load_settings() -> Settings:
    """The caller's. They are read anew for each opening, so that a mended file needs no restart."""
    return await asyncio.to_thread(_read_settings, paths.config_dir())


def _read_settings(config_dir: Path) -> Settings:
    try:
        policy = load_policy(config_dir)
        with _building_rules:
            mask_rules_of(rules := load_rulebook(config_dir))
    except FileError as error:
        raise NtmError(
            "policy_denied", f"{error}\nNo session opens until the operator mends it (`ntm check`)."
        ) from None
    return Settings(policy, rules, Audit(policy.runtime.audit_file, policy.runtime.audit_rotate_bytes))


def service_for_caller(hub: Hub) -> Service:
    return Service(hub, load_settings, Store(paths.saved_dir()))


class Dialler:
    def __init__(self, scratch: Callable[[], Path]) -> None:
        self._scratch, self._heap = scratch, Heap()
        self._links: WeakSet[ClientLink] = WeakSet()
        self._roomy_until = 0.0

    async def dial(self, session_id: str, route: Route, approval: Approval) -> Link:
        self._check_room(route)
        folder = self._scratch()
        try:
            link = await start_client(route, approval.request, approval.policy.runtime, folder / session_id)
        except OSError as error:
            raise NtmError(
                "limit_exceeded", f"Cannot write under {folder}: {error.strerror}. Free some space there."
            ) from None
        self._links.add(link)
        return link

    def _check_room(self, route: Route) -> None:
        """Counting takes milliseconds beside a large fleet, so where there is plenty it is not done for each host."""
        if time.monotonic() < self._roomy_until:
            return
        count = sum(link.is_open for link in self._links)
        self._heap.note_sessions(count)
        spools = count + 1  # each session may yet need one for its scrollback
        if descriptors.check_room(1 + len(route.hops) + spools + descriptors.FOR_CALLS, "another session") > _PLENTY:
            self._roomy_until = time.monotonic() + _ROOMY_S
