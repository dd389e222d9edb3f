"""A session as an asciicast (version 2) file."""

import json
import logging
import time
from pathlib import Path
from typing import Literal

from ntm import paths
from ntm.errors import NtmError


class Transcript:
    def __init__(self, folder: Path, session_id: str, columns: int, rows: int) -> None:
        self.path = folder / f"{time.strftime('%Y%m%dT%H%M%S')}-{session_id}.cast"
        while self.path.exists():  # the session was opened again within the second
            self.path = self.path.with_stem(f"{self.path.stem}+")
        self._started = time.monotonic()
        try:
            self._file = open(paths.open_private(self.path), "wb", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise NtmError(
                "audit_failed", f"Cannot create {self.path}: {error.strerror}. Ask the operator to mend output_dir."
            ) from None
        size = {"width": columns, "height": rows}
        self._write(
            {"version": 2, **size, "timestamp": int(time.time()), "title": session_id, "env": {"TERM": "vt100"}}
        )

    def add(self, kind: Literal["i", "o", "r"], text: str) -> None:
        """Input, output or a resize."""
        self._write([round(time.monotonic() - self._started, 6), kind, text])

    def close(self) -> None:
        self._file.close()

    def _write(self, event: object) -> None:
        if self._file.closed:
            return
        try:
            self._file.write(json.dumps(event).encode() + b"\n")
        except OSError as error:
            logging.warning("the transcript %s ends early: %s", self.path, error.strerror)
            self.close()
