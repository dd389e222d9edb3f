"""A child program in a PTY that is read all the time and never blocks the loop."""

import asyncio
import contextlib
import fcntl
import os
import select
import signal
import struct
import termios
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, cast

import pexpect

from ntm.connect.launch import Launch
from ntm.errors import NtmError
from ntm.sessions.link.read_budget import ReadBudget

_FULL_READ = 2048  # a PTY yields at most about 4 kB a read; this much suggests that more is waiting
_MOST_READ = 8192
_TURNS_FOR_OTHERS = 8
_GRACE_S = 1.0
OnData = Callable[[bytes, bool], None]  # and whether more is sure to follow


class _Flow(Enum):
    """Of the output, after a batch."""

    GOES_ON = auto()
    PAUSES = auto()
    ENDED = auto()


def spawn(launch: Launch, columns: int, rows: int) -> object:
    """It waits until the child has been given a processor, so it belongs in a thread."""
    program, *arguments = launch.argv
    try:
        return pexpect.spawn(
            program, arguments, env=launch.environment, cwd="/", dimensions=(rows, columns), use_poll=True
        )
    except (OSError, pexpect.ExceptionPexpect) as error:
        raise NtmError("limit_exceeded", f"Cannot start {program}: {error}. Close some sessions and retry.") from None


class Pty:
    def __init__(self, child: object, send_delay_s: float) -> None:
        self._child = cast(Any, child)  # its type stubs lack `ptyproc`
        self._child.ptyproc.delayafterclose = 0
        self._fd, self.pid = self._child.child_fd, self._child.ptyproc.pid
        os.set_blocking(self._fd, False)
        os.set_inheritable(self._fd, False)
        self._loop = asyncio.get_running_loop()
        self._budget = ReadBudget()
        self._last_line = b""  # of a full batch, kept until it is known whether more follows
        self._send_delay_s = send_delay_s
        self._outgoing = bytearray()
        self._pause: asyncio.TimerHandle | None = None
        self._is_open = True
        self._is_started = self._reports_modes = False
        self._on_data: OnData = lambda *_: None
        self._on_end: Callable[[], None] = lambda: None
        self._on_drained: Callable[[], None] = lambda: None

    def start(self, on_data: OnData, on_end: Callable[[], None], on_drained: Callable[[], None]) -> None:
        self._on_data, self._on_end, self._on_drained = on_data, on_end, on_drained
        self._is_started = True
        if self._is_open:
            self._loop.add_reader(self._fd, self._on_readable)

    @property
    def is_open(self) -> bool:
        return self._is_open

    @property
    def is_raw(self) -> bool:
        """ssh puts its terminal in raw mode when the login is over, and not before."""
        return self._is_open and not termios.tcgetattr(self._fd)[1] & termios.OPOST

    def report_mode_changes(self, is_on: bool) -> None:
        """While this is on, going raw makes the PTY readable: in packet mode it tells when flow control ends."""
        if self._is_open:
            fcntl.ioctl(self._fd, termios.TIOCPKT, struct.pack("i", is_on))
            self._reports_modes = is_on

    @property
    def unsent_bytes(self) -> int:
        return len(self._outgoing)

    def write(self, data: bytes) -> None:
        was_idle = not self._outgoing and not self._pause
        self._outgoing += data
        self._budget.note_input()
        if was_idle and self._is_open:
            self._send()

    def resize(self, columns: int, rows: int) -> None:
        """ssh and the console relay get SIGWINCH, and tell the device."""
        if self._is_open:
            termios.tcsetwinsize(self._fd, (rows, columns))

    def discard_unsent(self) -> int:
        count = len(self._outgoing)
        self._outgoing.clear()
        if self._is_open:
            self._loop.remove_writer(self._fd)
        return count

    def read_waiting(self) -> None:
        if self._is_open and self._is_started:
            self._read()
            self._pass_last_line()

    async def close(self) -> None:
        """Hangs up, and reaps the child."""
        self.stop()
        child = self._child.ptyproc
        kill = self._loop.call_later(_GRACE_S, self._signal, signal.SIGKILL)
        await asyncio.to_thread(child.wait)
        kill.cancel()
        self._child.close()

    def stop(self) -> None:
        if self._is_open:
            self.discard_unsent()
            self._is_open = False
            self._loop.remove_reader(self._fd)
            self._signal(signal.SIGHUP)
            self._child.ptyproc.fileobj.close()
            self._on_data, self._on_end, self._on_drained = (lambda *_: None), (lambda: None), (lambda: None)

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def _on_readable(self) -> None:
        if not self._budget.is_spent:
            self._read()

    def _read(self) -> None:
        began = self._loop.time()
        data, flow = self._take_batch()
        if flow is _Flow.GOES_ON:
            end = data.rfind(b"\n", 0, -1) + 1 or len(data)
            data, self._last_line = data[:end], data[end:]
        if data or self._reports_modes:  # a change of mode comes with no data
            self._on_data(data, bool(self._last_line))
        self._budget.note_batch(self._loop.time() - began, is_full=flow is _Flow.GOES_ON)
        if flow is _Flow.ENDED:
            self._on_end()
        elif flow is _Flow.GOES_ON and self._is_open:
            self._loop.remove_reader(self._fd)
            self._resume_after(_TURNS_FOR_OTHERS)

    def _take_batch(self) -> tuple[bytes, _Flow]:
        chunks, size, flow = [self._last_line], 0, _Flow.GOES_ON
        self._last_line = b""
        try:
            while flow is _Flow.GOES_ON and size < self._budget.batch_bytes:
                chunk = os.read(self._fd, _MOST_READ)
                chunks.append(chunk[1:] if self._reports_modes else chunk)  # a packet starts with its kind
                size += len(chunk)
                if len(chunk) < _FULL_READ:
                    flow = _Flow.PAUSES if chunk else _Flow.ENDED
        except BlockingIOError:
            flow = _Flow.PAUSES
        except OSError:  # EIO: every holder of the other end is gone, and all its output has been read
            flow = _Flow.ENDED
        return b"".join(chunks), flow

    def _resume_after(self, turns: int) -> None:
        """A call takes a dozen turns of the loop, and must not wait behind a flood's batch in each."""
        if turns:
            self._loop.call_soon(self._resume_after, turns - 1)
        elif self._is_open:
            self._loop.add_reader(self._fd, self._on_readable)
            if not _is_readable(self._fd):
                self._pass_last_line()

    def _pass_last_line(self) -> None:
        line, self._last_line = self._last_line, b""
        if line:
            self._on_data(line, False)

    def _send(self) -> None:
        self._pause = None
        if not (self._outgoing and self._is_open):
            return
        try:
            del self._outgoing[: os.write(self._fd, self._outgoing[: self._stroke_length()])]
        except BlockingIOError:
            pass
        except OSError:  # the child is gone, which the reader is about to report
            self._outgoing.clear()
        if self._send_delay_s:
            self._pause = self._loop.call_later(self._send_delay_s, self._send_later)
        elif self._outgoing:
            self._loop.add_writer(self._fd, self._send_later)

    def _send_later(self) -> None:
        had_more = bool(self._outgoing)
        if self._is_open:
            self._loop.remove_writer(self._fd)
        self._send()
        if had_more and not self._outgoing:
            self._on_drained()

    def _stroke_length(self) -> int:
        if not self._send_delay_s:
            return 65536
        return 3 if self._outgoing.startswith((b"\x1b[", b"\x1bO")) else 1  # a pause would make an arrow key an Esc


def _is_readable(descriptor: int) -> bool:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))
