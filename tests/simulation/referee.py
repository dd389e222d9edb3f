"""Holds what ntm does to one device against what that device knows."""

import asyncio
import re
from dataclasses import dataclass, field

from tests.simulation.device import PASSWORD, USER, Waits
from tests.simulation.families import Echo
from tests.simulation.line import Line
from tests.simulation.manner import Manner

_POSITIONS = re.compile(r"(?:\x1b\[\d+;\d+R)+")
_ROW = re.compile(r"r\d+x\d+;")
_MESSAGE = re.compile(r"m\d+x\d+;")
_SECRET = re.compile(r"(?<= password )\S+")
_CERTAIN_WITHIN_S, _GUESS_WITHIN_S = 1.0, 11.0
_SLOW_LINK_S = 2.5  # where bytes trickle, each silence is longer by a few of their gaps


class Violation(AssertionError):
    """Its text starts with the number of the check."""


@dataclass
class Request:
    """What one call, or the operator, asked to have typed."""

    texts: list[str]
    may_type_blind: bool = False  # a key, or the first line if it was forced or follows a guess
    is_answer: bool = False
    is_operators: bool = False
    sent: list[str] = field(default_factory=list)


@dataclass
class Block:
    """One session's part of a reply."""

    keys: dict[str, str]
    text: str

    @property
    def state(self) -> str | None:
        return self.keys.get("state")

    @property
    def is_guess(self) -> bool:
        return self.keys.get("guessed") == "true"


class Referee:
    def __init__(self, line: Line, manner: Manner) -> None:
        self.line, self.device, self._manner = line, line.device, manner
        self.faults: list[str] = []  # raising them inside ntm's write would change what it does
        self.request: Request | None = None
        self.typed: list[str] = []  # for the model or the operator
        self.returned = ""
        self._login = [f"{USER}\r", f"{PASSWORD}\r"] if manner.asks_login else []
        self._asked_help = False
        self._was_typed_blind = self._has_guessed = False
        line.on_write = self._judge_write

    @property
    def truth(self) -> Waits:
        return self.device.waits if self.line.is_idle else Waits.NOTHING

    @property
    def has_arrived(self) -> bool:
        """ntm has had all of the reply so far."""
        return self.line.is_idle and self.line.clear_at < asyncio.get_running_loop().time()

    @property
    def hides_its_replies(self) -> bool:
        """A reply is on its way, and no echo will tell it from that of the next input."""
        return self._manner.echo is Echo.ABSENT and not self.has_arrived

    def expect(self, condition: object, fault: str) -> None:
        if not condition:
            self.faults.append(f"{fault} (sw{self.device.number}, which waits for {self.truth.name})")

    def _judge_write(self, text: str) -> None:
        request = self.request
        follows_help, self._asked_help = self._asked_help, text.endswith("?")
        if _POSITIONS.fullmatch(text):
            self.device.queries -= text.count("R")
            self._asked_help = follows_help
            self.expect(self.device.queries >= 0, "1: a position that nobody asked for")
        elif request and request.is_operators and request.texts[0].startswith("".join([*request.sent, text])):
            request.sent.append(text)
            if text.endswith("\r"):
                self.typed.append(request.texts[0])
        elif request and len(request.sent) < len(request.texts) and self._is_next(request, text):
            self._judge_request(request, text)
        elif text.lower() in (" ", self._manner.key_for_all):
            self.expect(self.truth is Waits.PAGE_KEY, "1: a page key away from a pager")
        elif text == self._manner.family.clear_key and follows_help:
            self.expect(self.truth is Waits.REST_OF_LINE, "1: a line was cleared before its help had come")
        elif self._login and text == self._login[0]:
            wanted = Waits.ANSWER if text == f"{USER}\r" else Waits.SECRET
            self.expect(self.truth is wanted, "1: a login answer away from its question")
            del self._login[0]
        else:
            self.expect(False, f"1: nobody asked for {text!r}")

    def _is_next(self, request: Request, text: str) -> bool:
        wanted = request.texts[len(request.sent)]
        return text == wanted or (request.is_answer and text == wanted[0])

    def _judge_request(self, request: Request, text: str) -> None:
        question = self.device.question
        if request.is_answer:
            self.expect(self.truth in (Waits.ANSWER, Waits.SECRET), "2: an answer away from a question")
            self.expect(not (question and question.takes_one_key and len(text) > 1), "1: Enter at a one-key question")
        elif request.sent or not request.may_type_blind:
            self.expect(self.truth is Waits.COMMAND, f"2: {text!r} went out before the last reply")
            refused = [line for line in request.sent if line.strip() in self.device.refused]
            self.expect(not refused, f"2: {text!r} went out after a refusal")
        self._was_typed_blind = request.may_type_blind or self._has_guessed
        request.sent.append(text)
        self.typed.append(text)

    def judge_state(self, block: Block) -> None:
        self._has_guessed = block.is_guess
        if block.state == "closed":
            self.expect(self.line.is_dropped, "3: closed, on a live link")
        elif block.state not in (None, "running") and not block.is_guess and not self.line.is_dropped:
            self.expect(block.state == self.truth, f"3: state={block.state} is not true")

    def judge_rejection(self, block: Block, lines: list[str]) -> None:
        """`lines` are those of the latest write that reached the device."""
        refused = [str(number) for number, line in enumerate(lines, 1) if line.strip() in self.device.refused]
        if "rejected" in block.keys:
            self.expect([block.keys["rejected"]] == refused, f"2: rejected={block.keys['rejected']}, not {refused}")

    def judge_promptness(self, block: Block, began_at: float) -> None:
        if self.truth is Waits.NOTHING or self.line.is_dropped:
            return
        if self.device.has_ignored_key and (self._manner.logs or not block.is_guess):
            return  # it looks like one that is at work on the rest, until its marker has stood untouched for long
        late_s = asyncio.get_running_loop().time() - max(began_at, self.line.clear_at)
        limit_s = _GUESS_WITHIN_S if block.is_guess or self._may_guess() else _CERTAIN_WITHIN_S
        limit_s += _SLOW_LINK_S if self.line.is_slow else 0
        self.expect(late_s < limit_s, f"5: state={block.state} came {late_s:.2f} s after the device was ready")

    def _may_guess(self) -> bool:
        """Whether the bytes may leave the state open, so that only a longer silence ends the wait."""
        manner = self._manner
        if self._was_typed_blind or self.truth is Waits.REST_OF_LINE:
            return True
        return manner.echo is Echo.ABSENT or (manner.logs and manner.repaints)

    def judge_record(self, audit: list[dict]) -> None:
        printed, returned = _squeezed(self.line.delivered), _squeezed(self.returned)
        self.expect(sorted(_MESSAGE.findall(printed)) == sorted(_MESSAGE.findall(returned)), "4: messages differ")
        for message in map(_squeezed, self.device.messages):
            printed, returned = printed.replace(message, ""), returned.replace(message, "")
        self.expect(_ROW.findall(printed) == _ROW.findall(returned), "4: the rows returned are not those printed")
        by_hand = [record for record in audit if record["outcome"] == "sent" and record["actor"] != "ntm"]
        recorded = [_text_of(record) for record in by_hand]
        same = len(recorded) == len(self.typed) and all(map(_tells, recorded, self.typed))
        self.expect(same, f"4: the audit has {recorded}, but {self.typed} was sent")
        for echo in (record for record in audit if record["event"] == "echo"):
            self.expect(
                any(_tells(echo["data"] + end, text) for end in ("", "\r") for text in self.typed),
                f"4: nobody typed {echo}",
            )
        own = sum(record["event"] in ("page", "terminal_answer") for record in audit)
        self.expect(own <= 2 * len(self.typed), "4: ntm's own keys flood the audit")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _text_of(record: dict) -> str | None:
    """None for what the audit leaves out on purpose."""
    if record["event"] == "secret" or record.get("echoed") is False:
        return None
    if record["event"] == "key":
        return {"enter": "\r", "space": " "}.get(record["key"]) or chr(ord(record["key"][-1]) & 0x1F)
    return record["data"] + ("\r" if record.get("enter", True) else "")


def _tells(recorded: str | None, typed: str) -> bool:
    """A record has the whole line, so it starts with any text that was pending."""
    typed, recorded = _SECRET.sub("", typed), recorded and _SECRET.sub("", recorded)
    return recorded is None or recorded == typed or (len(typed) > 2 and recorded.endswith(typed))
