"""On the daemon's PYTHONPATH, it answers SIGUSR1 with the number of Python's live memory blocks."""

import gc
import os
import signal
import sys
from pathlib import Path


def weigh(*_: object) -> None:
    gc.unfreeze()
    gc.collect()
    sys._clear_type_cache()
    (draft := Path.home() / "weight.new").write_text(str(sys.getallocatedblocks()))
    os.rename(draft, Path.home() / "weight")


if "ntm.daemon" in sys.orig_argv:
    signal.signal(signal.SIGUSR1, weigh)
