"""Puts a line together again that messages have cut."""

MAX_PIECES = 4


def rejoined(pieces: list[str]) -> list[str]:
    """The last piece, then each line that messages may have cut into it and the ones before.

    A finished line has lost its trailing blanks, so each cut is tried with and without one.
    """
    readings = ends = pieces[-1:]
    for piece in reversed(pieces[:-1]):
        ends = [piece + gap + end for end in ends for gap in ("", " ")]
        readings = readings + ends
    return readings
