"""What the service returns. It holds no session."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ntm.errors import NtmError
from ntm.service.receipts import Receipt
from ntm.sessions.output.excerpt import Excerpt

DEFAULT_MAX_BYTES = 40_000


class Standing(StrEnum):
    """How a member counts in a fleet's header."""

    OK = "ok"  # it did all that was asked
    FAILED = "failed"
    WAITING = "waiting"  # it is not back at a prompt


@dataclass
class Block:
    """One session's part of a result."""

    label: str = ""  # "session" or "host"
    names: list[str] = field(default_factory=list)
    keys: dict[str, object] = field(default_factory=dict)
    error: NtmError | None = None
    hint: str = ""  # ntm's own advice
    excerpt: Excerpt | None = None
    standing: Standing = Standing.FAILED
    ends_in_prompt: bool = False
    max_bytes: int = DEFAULT_MAX_BYTES
    answer: Hashable = None  # equal for sessions that said the same, whatever their prompts


class Result(NamedTuple):
    blocks: list[Block]
    group: str | None = None
    receipt: Receipt = Receipt()


class Summary(NamedTuple):
    """A row of `ntm ls`."""

    id: str
    host: str
    route: str
    state: str
    guessed: bool
    keyboard: str
    mode: str  # "" outside a mode for configuring
    read_only: bool
    age_s: int
    idle_s: int
    detached: bool = False
    groups: tuple[str, ...] = ()


class Prospect(NamedTuple):
    """What becomes of a session when its client goes."""

    linger_s: float  # 0 if it has closed, or will
    failure: str  # why its login failed, if it has
