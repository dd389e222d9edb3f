"""What the sections share: a scratch folder, a `pass` store, the device and the installed peers."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from ntm.demo.switch import PASSWORD
from tests.bench.channels import JsonLines
from tests.bench.peers import Peer
from tests.support.home import ROOT, Home, PassStore

ENTRY = "net/login"


class Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closable)


class Addresses(NamedTuple):
    ssh: int
    telnet: int
    serial: str


class Rig:
    def __init__(self, folder: Path, store: PassStore, peers: dict[str, Peer]) -> None:
        self._folder, self._store, self.peers = folder, store, peers
        self.cleanup = contextlib.ExitStack()
        self.device = self.start_device()

    def own(self, thing: C) -> C:
        """Closes it when the section ends, so that nothing idles beside the next one."""
        self.cleanup.callback(thing.close)
        return thing

    def home(self) -> Home:
        return Home(Path(tempfile.mkdtemp(dir=self._folder)), self._store)

    def start_device(self) -> Addresses:
        folder = self.home().path
        argv = [sys.executable, "-m", "tests.bench.device", folder]
        return Addresses(**self.own(JsonLines(argv, os.environ | {"PYTHONPATH": str(ROOT)}, folder)).receive())


@contextlib.contextmanager
def running(peers: dict[str, Peer]) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory(prefix="ntm-bench-") as folder, contextlib.ExitStack() as lasting:
        store = PassStore(Path(folder), {ENTRY: PASSWORD})
        lasting.callback(store.stop_agent)
        rig = Rig(Path(folder), store, peers)
        lasting.push(rig.cleanup.pop_all())  # the first device outlives the sections
        yield rig
