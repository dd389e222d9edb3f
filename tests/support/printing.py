"""What shows when a device prints a text."""

from tests.support.wire import Wire

_PIECE = 5


def printed(text: str, split: str | int = "whole") -> Wire:
    wire = Wire(split).at("sw1#")
    wire.run("show", b"show\r\n" + text.replace("\n", "\r\n").encode() + b"\r\nsw1#")
    return wire


def pieces_in(shown: str, secrets: list[str], public: str = "") -> list[str]:
    """Those of the secrets that show, other than what the public text has too."""
    pieces = {secret[start : start + _PIECE] for secret in secrets for start in range(max(1, len(secret) - _PIECE + 1))}
    return sorted(piece for piece in pieces if piece in shown and piece.strip() not in public + "\\\n     ")


def leaked_pieces(text: str, secrets: list[str], split: str | int = "whole") -> list[str]:
    public = text
    for secret in secrets:
        public = "".join(public.rpartition(secret)[::2]) if secret.isalpha() else public.replace(secret, "")
    return pieces_in(printed(text, split).everything, secrets, public + "<secret:")


def is_untouched(text: str) -> bool:
    return not any("<secret:" in line or "<redacted>" in line for line in printed(text).lines)
