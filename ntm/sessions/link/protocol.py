"""What a session needs of its connection, whether that is a program in a PTY or a simulation."""

from typing import NamedTuple, Protocol

from ntm.connect.route import Hop
from ntm.dialogue.dialogue import Dialogue
from ntm.errors import NtmError


class Ending(NamedTuple):
    last_words: str = ""  # of the client program
    failure: NtmError | None = None  # if the login never succeeded


class Listener(Protocol):
    @property
    def dialogue(self) -> Dialogue: ...
    def warn(self, code: str) -> None: ...
    def on_output(self, data: bytes) -> None: ...
    def on_question(self, hop_index: int, text: str) -> None: ...
    def on_hop_passed(self, hop_index: int) -> None: ...
    def on_connected(self) -> None: ...
    def on_drained(self) -> None: ...
    def on_end(self) -> None: ...


class Link(Protocol):
    @property
    def unsent_bytes(self) -> int: ...
    def start(self, listener: Listener) -> None: ...
    def write(self, data: bytes) -> None: ...

    def discard_unsent(self) -> int:
        """Returns how many bytes that was."""

    def read_waiting(self) -> None:
        """Gives the listener whatever has come, without waiting for the loop to."""

    def check_break(self) -> None: ...
    async def send_break(self) -> None: ...

    def stalled_hop(self) -> Hop:
        """The one that has failed, or else the first that has not let ntm in."""

    def hop_log(self, hop_index: int) -> str: ...

    def keep_host_key(self, hop_index: int) -> None:
        """Puts the key on record that was accepted for this hop."""

    def hang_up(self) -> None: ...
    async def explain_end(self) -> Ending: ...

    async def close(self) -> None:
        """Ends when nothing is left of the connection."""
