"""Whose turn it is, what may be sent, and how it is typed."""
