"""Puts a simulated device behind SSH on loopback."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

import asyncssh

from ntm.demo.switch import PASSWORD, USER

Device = Callable[[Callable[[], Awaitable[bytes]], Callable[[bytes], object]], Awaitable[None]]


class PasswordLogin(asyncssh.SSHServer):
    def password_auth_supported(self) -> bool:
        return True

    def validate_password(self, username: str, password: str) -> bool:
        return (username, password) == (USER, PASSWORD)


async def listen(device: Device, host: str = "127.0.0.1", port: int = 0, **options: Any) -> asyncssh.SSHAcceptor:
    async def handle(process: asyncssh.SSHServerProcess[bytes]) -> None:
        async def read() -> bytes:
            while True:
                with contextlib.suppress(asyncssh.TerminalSizeChanged):
                    return await process.stdin.read(65536)

        with contextlib.suppress(OSError, asyncssh.Error):
            await device(read, process.stdout.write)
            process.exit(0)

    defaults: dict[str, Any] = {
        "server_factory": PasswordLogin,
        "server_host_keys": [asyncssh.generate_private_key("ssh-ed25519")],
    }
    return await asyncssh.listen(
        host, port, process_factory=handle, encoding=None, line_editor=False, **defaults | options
    )
