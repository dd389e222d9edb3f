"""A keyring with the simulated switch's two passwords, so that the demo needs no real store."""

from keyring.backend import KeyringBackend
from keyring.errors import PasswordSetError

from ntm.demo.switch import ENABLE_SECRET, PASSWORD


class DemoKeyring(KeyringBackend):
    priority = 1

    def get_password(self, service: str, username: str) -> str | None:
        return {"demo/login": PASSWORD, "demo/enable": ENABLE_SECRET}.get(f"{service}/{username}")

    def set_password(self, service: str, username: str, password: str) -> None:
        raise PasswordSetError("the demo's keyring is read-only")
