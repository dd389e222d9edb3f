"""Runs a program with no controlling terminal, and ends it when the terminal hangs up.

An ssh older than 8.4 sends its questions to askpass only when it cannot open /dev/tty.
"""

import os
import signal
import subprocess
import sys

if __name__ == "__main__":
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    child = subprocess.Popen(
        sys.argv[1:], start_new_session=True, preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, [])
    )
    signal.signal(signal.SIGHUP, lambda *_: os.killpg(child.pid, signal.SIGKILL))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])
    sys.exit(child.wait())
