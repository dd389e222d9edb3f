"""An operator's terminal: `ntm` in a real PTY, and pyte to read the screen."""

import asyncio
import contextlib
import os
import signal
import termios
from collections.abc import AsyncIterator, Callable

import pexpect
import pyte

from tests.support.client import eventually
from tests.support.home import NTM, Home

TAKE, DETACH = "\x14", "\x1d"


class Seat:
    def __init__(self, home: Home, *arguments: str, columns: int = 80, rows: int = 24) -> None:
        self.screen = pyte.Screen(columns, rows)
        self.raw = b""
        self._stream = pyte.ByteStream(self.screen)
        environment = home.environment | {"TERM": "xterm"}
        self.child = pexpect.spawn(NTM, list(arguments), env=environment, cwd=home.path, dimensions=(rows, columns))
        self.child.delaybeforesend, self.child.ptyproc.delayafterclose = None, 0
        self._ended, self._draws = False, True
        asyncio.get_running_loop().add_reader(self.child.child_fd, self._read)

    def _read(self) -> None:
        try:
            data = os.read(self.child.child_fd, 65536)
        except OSError:
            data = b""
        self.raw += data
        if self._draws:
            self._stream.feed(data)
        if not data:
            self._ended = True
            asyncio.get_running_loop().remove_reader(self.child.child_fd)

    @property
    def rows(self) -> list[str]:
        return [row.rstrip() for row in self.screen.display]

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    @property
    def cursor_row(self) -> str:
        return self.rows[self.screen.cursor.y]

    @property
    def modes(self) -> list:
        return termios.tcgetattr(self.child.child_fd)

    def stop_drawing(self) -> None:
        """pyte is too slow for bulk output. `raw` still gets it."""
        self._draws = False

    def type(self, text: str) -> None:
        self.child.send(text)

    def signal(self, number: int) -> None:
        os.kill(self.child.pid, number)

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    async def until(self, condition: Callable[[], object]) -> None:
        try:
            await eventually(condition)
        except TimeoutError:
            raise AssertionError(f"The screen shows:\n{self.text}") from None

    async def shows(self, text: str) -> None:
        await self.until(lambda: text in self.text)

    async def shows_status(self, text: str) -> None:
        await self.until(lambda: text in self.rows[-1])

    async def is_at(self, line: str) -> None:
        await self.until(lambda: self.cursor_row == line)

    async def take(self) -> None:
        self.type(TAKE)
        await self.shows_status("YOU type")

    async def give_back(self) -> None:
        self.type(TAKE)
        await self.shows_status("model types")

    async def exit_status(self) -> int | None:
        await self.until(lambda: self._ended and not self.child.isalive())
        return self.child.exitstatus

    def hang_up(self) -> None:
        """As when the window is closed."""
        asyncio.get_running_loop().remove_reader(self.child.child_fd)
        self._ended = True
        self.child.close()

    def close(self) -> None:
        if not self.child.closed:
            if self.child.isalive():
                self.signal(signal.SIGKILL)
            self.hang_up()


class Piped:
    """`ntm` with its output on a pipe."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process, self.raw = process, b""

    @property
    def text(self) -> str:
        return self.raw.decode(errors="replace")

    async def shows(self, text: str) -> None:
        try:
            async with asyncio.timeout(30):
                while text.encode() not in self.raw:
                    self.raw += (data := await self.process.stdout.read(1 << 20))
                    assert data, f"It ended with:\n{self.text[-2000:]}"
        except TimeoutError:
            raise AssertionError(f"It printed:\n{self.text[-2000:]}") from None

    async def exit_status(self) -> int:
        self.raw += await self.process.stdout.read()
        return await self.process.wait()


@contextlib.asynccontextmanager
async def piped(home: Home, *arguments: str) -> AsyncIterator[Piped]:
    streams = {"stdin": asyncio.subprocess.DEVNULL, "stdout": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(NTM, *arguments, env=home.environment, cwd=home.path, **streams)
    try:
        yield Piped(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def run(home: Home, *arguments: str):
    """Like `home.run`, but the simulated devices go on meanwhile."""
    return await asyncio.to_thread(home.run, *arguments)
