"""Keeps a large fleet out of the garbage collector's full passes, which would hold the loop for 0.1 ms a session."""

import gc

_STEP = 64  # sessions


class Heap:
    def __init__(self) -> None:
        self._frozen_at = 0

    def note_sessions(self, count: int) -> None:
        if count >= self._frozen_at + _STEP:
            gc.freeze()
            self._frozen_at = count
        elif count < self._frozen_at // 2:  # much of what is frozen has become garbage
            gc.unfreeze()
            self._frozen_at = count
