"""A model that makes calls by chance, careless ones too, and has every reply judged."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from tests.simulation.device import PASSWORD, USER, Waits
from tests.simulation.families import Echo
from tests.simulation.jobs import Jobs
from tests.simulation.manner import Manner
from tests.simulation.referee import Block, Referee, Request, Violation
from tests.support.virtual_ntm import VirtualNtm

_STATUS = re.compile(r"^\[((?:session|error|host)=[^\]]*)\]\n?", re.MULTILINE)
_HINT = re.compile(r"^\[The line is silent\..*\n?", re.MULTILINE)  # ntm's own words, which may part a line
_SESSION = re.compile(r"sw(\d)-\w+")
_PATIENT_S = 8


@dataclass
class Member:
    """What the model knows of one session."""

    id: str
    referee: Referee
    seen: Block = field(default_factory=lambda: Block({}, ""))  # the latest reply that had a state
    lines: list[str] = field(default_factory=list)  # sent by the latest write of commands
    was_rejected: bool = False
    guessed_at: int | None = None  # how much had been typed when it was last shown a guess
    decides_at: int | None = None  # how much had been typed when it was shown where the device waits, or began a line

    @property
    def would_act_on_a_wrong_guess(self) -> bool:
        """A guess that the model has seen is its own to act on. This model does so only when it is right."""
        referee = self.referee
        return self.guessed_at == len(referee.typed) and (
            referee.truth is not Waits.COMMAND or referee.hides_its_replies
        )

    @property
    def is_blind(self) -> bool:
        return self.decides_at != len(self.referee.typed)


class Model:
    def __init__(self, ntm: VirtualNtm, manner: Manner, jobs: Jobs, chance: Random, note: Callable[[str], None]):
        self._ntm, self._manner, self._jobs, self._chance, self._note = ntm, manner, jobs, chance, note
        self._loop = asyncio.get_running_loop()
        self.members: list[Member] = []
        self._group = ""

    async def open(self, referees: list[Referee]) -> bool:
        hosts = ",".join(f"sw{number}" for number in range(len(referees)))
        reply = await self._ntm.try_open(23, host=hosts, username=USER, password=PASSWORD, timeout=60)
        self._note(reply.text)
        ids = {int(found[1]): found[0] for found in _SESSION.finditer(reply.text)}
        if len(ids) < len(referees):
            referees[0].expect(any(referee.line.is_dropped for referee in referees), "5: a login failed")
            return False
        self.members = [Member(ids[number], referee) for number, referee in enumerate(referees)]
        self._group = reply.keys["session"]
        self._take(reply.text, judge_states=len(referees) == 1)
        return True

    async def step(self) -> None:
        if len(self.members) > 1 and self._chance.random() < 0.6:
            await self._write_to_fleet()
        else:
            await self._act(self._chance.choice(self.members))
        await asyncio.sleep(self._chance.choice([0, 0, 0.1, 2]))

    async def read_the_rest(self) -> None:
        for member in self.members:
            await self._call(member, "close_session", is_timed=False)

    async def _act(self, member: Member) -> None:
        chance, seen, truth = self._chance, member.seen, member.referee.truth
        if seen.is_guess and seen.state != "prompt" and not member.referee.has_arrived:
            truth = Waits.NOTHING  # the guess is about something that the device has since left behind
        if seen.state == "prompt" and not member.would_act_on_a_wrong_guess:
            await self._work(member)
        elif seen.state == truth == "question":
            await self._answer(member)
        elif seen.state == truth == "secret":
            request = Request([f"{PASSWORD}\r"], is_answer=True)
            await self._write(member, request, data=PASSWORD, allow_plaintext_password=True)
        elif seen.state == truth == "input":
            await self._finish_line(member)
        elif seen.state == truth == "pager" and (seen.is_guess or chance.random() < 0.5):
            key = chance.choice(" q")
            await self._write(member, Request([key], may_type_blind=True), key={" ": "space"}.get(key, key))
        elif chance.random() < 0.4:
            await self._be_careless(member)
        else:
            await self._call(member, "terminal_read", **({} if chance.random() < 0.8 else {"timeout": 0}))

    async def _work(self, member: Member) -> None:
        chance, jobs = self._chance, self._jobs
        reads = 25 if self._manner.key_for_all else 5
        kind = chance.choices(["paste", "read", "ask", "help", "begin", "operator"], [8, reads, 7, 2, 1, 2])[0]
        if member.seen.is_guess and not member.referee.has_arrived:
            kind = "paste"  # only an entered line has an echo that tells its reply from the last
        if kind == "operator":
            await self._take_over(member)
        elif kind == "help":
            await self._write(member, Request(["show ?"]), data="show ?")
        elif kind == "begin":
            await self._write(member, Request(["show it"]), data="show it", enter=False)
            member.decides_at = len(member.referee.typed)
        else:
            lines = jobs.paste() if kind == "paste" else [jobs.read() if kind == "read" else jobs.asking()]
            await self._type_lines(member, lines, pager=chance.random() < 0.8)

    async def _type_lines(self, member: Member, lines: list[str], *, blind: bool = False, **arguments) -> None:
        request = Request([f"{line}\r" for line in lines], may_type_blind=blind)
        arguments["allow_output"] = "." if len(lines) % 2 else None
        await self._write(member, request, is_commands=True, data="\n".join(lines) + "\n", **arguments)

    async def _answer(self, member: Member) -> None:
        referee = member.referee
        question, chance = referee.device.question, self._chance
        if not question:  # a login that the opening left to the model
            await self._write(member, Request([f"{USER}\r"], is_answer=True), data=USER)
        elif question.takes_one_key and not member.seen.is_guess and chance.random() < 0.15:
            await self._write(member, Request([]), data="show clock")
        else:
            answer = chance.choice("yyn")
            await self._write(member, Request([f"{answer}\r"], is_answer=True), data=answer)

    async def _finish_line(self, member: Member) -> None:
        device = member.referee.device
        if device.question:
            await self._write(member, Request(["\r"], may_type_blind=True), key="enter")
        else:
            key = self._manner.family.clear_key
            await self._write(member, Request([key], may_type_blind=True), key=f"ctrl-{chr(ord(key) + 96)}")

    async def _be_careless(self, member: Member) -> None:
        """Acts without waiting for the reply. What is not forced must be refused, or be harmless."""
        referee = member.referee
        kind = self._chance.choice(["line", "line", "enter", "force", "interrupt"])
        if kind == "enter" and referee.truth is Waits.ANSWER and referee.has_arrived and member.is_blind:
            await self._write(member, Request([]), key="enter")
        elif kind == "force" and referee.line.is_idle and referee.device.job.reads_no_key and self._is_at_work(member):
            await self._type_lines(member, [self._jobs.change(), self._jobs.change()], blind=True, force=True)
        elif kind == "interrupt" and not referee.hides_its_replies:
            await self._write(member, Request(["\x03"], may_type_blind=True), key="ctrl-c")
        elif kind == "line" and member.is_blind and member.lines:
            await self._type_lines(member, [self._jobs.change()])

    def _is_at_work(self, member: Member) -> bool:
        referee = member.referee
        if member.would_act_on_a_wrong_guess and self._manner.echo is Echo.ABSENT:
            return False
        return bool(member.lines) and referee.truth in (Waits.NOTHING, Waits.COMMAND)

    async def _take_over(self, member: Member) -> None:
        """The operator takes the keyboard in the middle of a paste, and runs a command once the device is free."""
        referee = member.referee
        paste = asyncio.create_task(self._type_lines(member, self._jobs.paste()))
        await asyncio.sleep(self._chance.uniform(0, 1))
        seat = self._ntm.seat(member.id)
        seat.take_keyboard()
        if referee.request:
            del referee.request.texts[len(referee.request.sent) :]
        await paste
        if referee.truth is Waits.COMMAND and referee.has_arrived and member.seen.state == "prompt":
            command = self._jobs.read(may_page=False)
            referee.request, member.lines = Request([f"{command}\r"], is_operators=True), [command]
            seat.type(f"{command}\r")
            await asyncio.sleep(self._chance.choice([0, 3]))
        await seat.give_back()
        referee.request, member.seen = None, Block({"state": "running"}, "")

    async def _write(self, member: Member, request: Request, *, is_commands: bool = False, **arguments) -> None:
        referee, chance = member.referee, self._chance
        referee.request = request

        def note_lines() -> None:
            if is_commands and request.sent:
                member.lines, member.was_rejected = request.sent, False

        timeout = chance.choice([_PATIENT_S] * 5 + [0, 0.3, 2])
        patience_s = chance.uniform(0, 1) if chance.random() < 0.07 else None
        try:
            async with asyncio.timeout(patience_s):
                await self._call(member, "terminal_write", before_judging=note_lines, timeout=timeout, **arguments)
        except TimeoutError:
            self._note("cancelled")
            note_lines()
            member.seen = Block({"state": "running"}, "")
        referee.request = None
        is_over = member.seen.state == "prompt" and not member.seen.is_guess
        if is_commands and request.sent and is_over and request.sent[-1].strip() in referee.device.refused:
            referee.expect(member.was_rejected, "2: a refusal was not reported")

    async def _write_to_fleet(self) -> None:
        if any(member.would_act_on_a_wrong_guess for member in self.members):
            return
        if not all(member.lines or member.seen.state == "prompt" for member in self.members):
            return
        is_change = self._chance.random() < 0.7
        lines = self._jobs.paste() if is_change else [self._jobs.read()]
        requests = [Request([f"{line}\r" for line in lines]) for _ in self.members]
        for member, request in zip(self.members, requests, strict=True):
            member.referee.request = request
        arguments = {"data": "\n".join(lines) + "\n", "timeout": self._chance.choice([_PATIENT_S, _PATIENT_S, 2])}
        self._note(f"terminal_write to the group {arguments}")
        reply = await self._ntm.call("terminal_write", session_id=self._group, **arguments)
        self._note(reply.text)
        reached, done = [], 0
        for member, request in zip(self.members, requests, strict=True):
            referee, member.referee.request = member.referee, None
            if request.sent:
                member.lines = request.sent
                reached.append(referee)
            refused = any(line in referee.device.refused for line in lines)
            done += len(request.sent) == len(lines) and referee.truth is Waits.COMMAND and not refused
        if is_change and len(reached) > 1:
            first = reached[0]
            first.expect(not set(lines) & set(first.device.refused), "2: a fleet got what its first member refused")
            first.expect(first.truth is not Waits.NOTHING, "2: a fleet got what its first member had not finished")
        self._take(reply.text.partition("\n")[2])
        counts = {name: int(number) for name, number in re.findall(r"(ok|failed|waiting)=(\d+)", reply.status)}
        is_honest = counts["ok"] <= done and sum(counts.values()) == len(self.members)
        self.members[0].referee.expect(is_honest, f"3: {reply.status}, but {done} did all that was asked")
        self.raise_faults()

    async def _call(
        self, member: Member, tool: str, *, is_timed=True, before_judging=lambda: None, **arguments
    ) -> None:
        self._note(f"{tool} to {member.id} {arguments}")
        began_at = self._loop.time()
        reply = await self._ntm.call(tool, session_id=member.id, **arguments)
        self._note(reply.text)
        before_judging()
        self._take(reply.text, judge_states=is_timed)
        if is_timed and not reply.is_error:
            member.referee.judge_promptness(member.seen, began_at)
        self.raise_faults()

    def _take(self, text: str, *, judge_states: bool = True) -> None:
        _, *parts = _STATUS.split(text)
        for status, body in zip(parts[::2], parts[1::2], strict=True):
            keys = dict(pair.split("=") for pair in status.split())
            block = Block(keys, body.partition("\n")[2] if "error" in keys else body)
            for member in self.members:
                if block.state and member.id in keys.get("session", "").split(","):
                    member.seen = block
                    if block.is_guess:
                        member.guessed_at = len(member.referee.typed)
                    if block.state not in ("running", "quiet"):
                        member.decides_at = len(member.referee.typed)
                    member.was_rejected |= "rejected" in keys
                    member.referee.returned += _HINT.sub("", block.text)
                    member.referee.judge_rejection(block, member.lines)
                    if judge_states:
                        member.referee.judge_state(block)

    def raise_faults(self) -> None:
        for member in self.members:
            if member.referee.faults:
                raise Violation(member.referee.faults[0])
