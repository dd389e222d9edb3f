"""Reads a file that the model wants typed at a device, if the policy lets it."""

import codecs
import os
import re
import stat
from pathlib import Path

from ntm import caller
from ntm.errors import NtmError
from ntm.policy.settings import Policy

MAX_BYTES = 16 << 20
_NO_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_LINE_END = re.compile(r"\r*\n|\r")
_PRIVATE_KEY = re.compile(r"---- ?BEGIN [\w ]{0,40}PRIVATE KEY|PuTTY-User-Key-File")


def allowed_path(given: str, policy: Policy) -> Path:
    if not given.isprintable():
        raise NtmError("invalid_argument", "file: give a path, such as configs/r1.cfg.")
    path = Path(os.path.realpath(caller.path(given)))
    # A client that has no project starts its servers at the root.
    working_folder = [caller.folder()] if caller.folder() != Path("/") else []
    folders = [folder.resolve() for folder in (working_folder if policy.files.allow is None else policy.files.allow)]
    below = [path.relative_to(folder) for folder in folders if path.is_relative_to(folder)]
    if not below:
        listed = ", ".join(map(str, folders)) or "no folder"
        raise NtmError(
            "policy_denied",
            f"{given[:200]} does not lead to a file under files.allow ({listed}). Ask the operator to put it there.",
        )
    if all(any(part.startswith(".") for part in relative.parts) for relative in below):
        raise NtmError(
            "policy_denied", f"{given[:200]} is, or lies in, a dot-file or dot-folder. Those are never typed."
        )
    return path


def read_lines(path: Path, encoding: str) -> list[str]:
    # A tab in a file is a blank, and not a wish for completion. Old editors end a file with Ctrl-Z.
    text = _decoded(_content(path), path, encoding).removesuffix("\x1a").replace("\t", " ")
    text = _LINE_END.sub("\n", text).rstrip(" \n")
    if found := _NO_TEXT.search(text):
        raise NtmError(
            "invalid_argument",
            f"{path} line {_line_at(text, found.start())} holds the control character {found[0]!a}, which the device "
            "would take for a key. Remove it.",
        )
    if found := _PRIVATE_KEY.search(text):
        place = f"{path} line {_line_at(text, found.start())}"
        raise NtmError("policy_denied", f"{place} starts a private key, which is never typed. Take it out.")
    if not text:
        raise NtmError("invalid_argument", f"{path} is empty.")
    return text.split("\n")


def _content(path: Path) -> bytes:
    try:
        # The path has no links left in it, and opening a FIFO must not wait.
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY), "rb") as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise NtmError("invalid_argument", f"{path} is not a regular file.")
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise NtmError("invalid_argument", f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if len(content) > MAX_BYTES:
        raise NtmError("limit_exceeded", f"{path} is over {MAX_BYTES >> 20} MiB. Split it.")
    return content


def _decoded(content: bytes, path: Path, sessions_encoding: str) -> str:
    is_utf_16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if is_utf_16 else ["utf-8-sig", sessions_encoding]:
        try:
            return content.decode(encoding)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
    raise NtmError(
        "invalid_argument",
        f"{path} line {line} is neither UTF-8 nor in the session's encoding ({sessions_encoding}). Save it as UTF-8.",
    )


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
