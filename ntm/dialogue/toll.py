"""What turning pages has cost: the time in which the device would have gone on, had it not paged."""

from typing import NamedTuple


class Toll(NamedTuple):
    pages: int = 0
    seconds: float = 0

    def since(self, earlier: "Toll") -> "Toll":
        return Toll(self.pages - earlier.pages, self.seconds - earlier.seconds)


class TollMeter:
    def __init__(self) -> None:
        self.total = Toll()
        self._stopped_at: float | None = None

    def note_turn(self, stopped_at: float) -> None:
        self.total, self._stopped_at = self.total._replace(pages=self.total.pages + 1), stopped_at

    def note_output(self, now: float) -> None:
        if self._stopped_at is not None:
            self.total = self.total._replace(seconds=self.total.seconds + now - self._stopped_at)
            self._stopped_at = None
