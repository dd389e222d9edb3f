"""Lets one host of a fleet prove a jump host before the rest use it.

sshd counts each failed login against its source, and from 9.8 on it then refuses the operator's own ssh as well.
"""

import asyncio

from ntm.connect.route import Hop, Route
from ntm.errors import NtmError

_Way = tuple[tuple[str, str, str | None], ...]  # the hops up to a jump host, and that one


class SharedHops:
    """Of one open_session call."""

    def __init__(self) -> None:
        # A result of None lets the others go on. A proof that is given up is removed, so that the next host tries.
        self._proofs: dict[_Way, asyncio.Future[NtmError | None]] = {}

    async def wait_for_turn(self, route: Route) -> "Proving":
        """Raises if a jump host of the route has failed for another host."""
        ways = {index: _way_to(route, index) for index, hop in enumerate(route.hops) if hop.role == "jump host"}
        for index, way in ways.items():
            if not await self._is_proven(way):
                # Nobody can be proving a later hop while this one is unproven.
                return Proving(route, self._proofs, {later: ways[later] for later in ways if later >= index})
        return Proving(route, self._proofs, {})

    def forget_unreachable(self) -> None:
        """A jump host that was down at one try may be up at the next."""
        for way, proof in list(self._proofs.items()):
            if proof.done() and (failure := proof.result()) and failure.code == "connect_failed":
                del self._proofs[way]

    async def _is_proven(self, way: _Way) -> bool:
        """Waits for whoever is trying it."""
        while proof := self._proofs.get(way):
            if failure := await asyncio.shield(proof):
                raise failure
            if self._proofs.get(way) is proof:
                return True
        return False


class Proving:
    """The jump hosts that one login tries on behalf of the others."""

    def __init__(
        self, route: Route, proofs: dict[_Way, asyncio.Future[NtmError | None]], ways: dict[int, _Way]
    ) -> None:
        self._route, self._proofs, self._open = route, proofs, ways
        for way in ways.values():
            proofs[way] = asyncio.get_running_loop().create_future()

    def note_passed(self, hop_index: int) -> None:
        for index in [index for index in self._open if index <= hop_index]:
            self._settle(index, None)

    def note_failure(self, hop: Hop, error: NtmError) -> None:
        failed_index = self._route.hops.index(hop)
        self.note_passed(failed_index - 1)
        if hop.role != "target" and self._open:
            self._settle(min(self._open), error)

    def close(self) -> None:
        """What has been neither passed nor failed is left to the next host."""
        for way in self._open.values():
            self._proofs.pop(way).set_result(None)
        self._open = {}

    def _settle(self, index: int, failure: NtmError | None) -> None:
        self._proofs[self._open.pop(index)].set_result(failure)


def _way_to(route: Route, index: int) -> _Way:
    return tuple((hop.name, hop.address, hop.user) for hop in route.hops[: index + 1])
