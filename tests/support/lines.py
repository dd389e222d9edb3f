"""Plays one thing that a device may print, and checks how ntm reads it."""

from ntm.policy.settings import Policy
from tests.support.lab import scripted
from tests.support.virtual_ntm import VirtualNtm


async def fault_in(kind: str, text: bytes, command: str | None = None) -> str | None:
    """`kind` is a state, or `refusal` or `output` for finished lines. Returns None if ntm reads it right."""
    ntm = VirtualNtm()
    ntm.policy = Policy(defaults={"confirm_commands": "none"})
    if kind == "prompt":
        return await _fault_in_prompt(ntm, text)
    command = command or "frobnicate"
    ending = b"sw1#" if kind in ("refusal", "output") else b""
    device = scripted(b"sw1#", "\r", f"{command}\r\n".encode() + text + ending, "\r", b"show clock\r\nsw1#")
    terminal = await ntm.open(device)
    with ntm.stopwatch() as watch:
        reply = await terminal.write(f"{command}\nshow clock" if ending else command, pager=False)
    if kind == "refusal":
        is_right = reply.keys.get("unsent") == "1" and "1" in (reply.keys.get("rejected"), reply.keys.get("unexpected"))
    elif kind == "output":
        is_right = reply.state == "prompt" and not {"rejected", "unexpected", "unsent"} & reply.keys.keys()
    else:
        is_right = reply.state == kind and not (kind == "pager" and reply.is_guess)
    return None if is_right else f"{reply.status} after {watch.seconds:.1f} s"


async def _fault_in_prompt(ntm: VirtualNtm, text: bytes) -> str | None:
    """It comes after a hop, and again with no wait."""
    terminal = await ntm.open(scripted(b"sw1#", "\r", b"ssh r2\r\n" + text, "\r", b"show x\r\nfine\r\n" + text))
    first = await terminal.write("ssh r2")
    with ntm.stopwatch() as watch:
        second = await terminal.write("show x")
    is_right = first.state == second.state == "prompt" and not second.is_guess and watch.seconds < 0.05
    return None if is_right else f"{first.status}, then {second.status} after {watch.seconds:.1f} s"
