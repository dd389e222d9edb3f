"""Bytes in; lines, state and keys out. No I/O and no clock of its own."""
