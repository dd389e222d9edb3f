"""Persistent raw terminals on network gear, served over MCP."""

__version__ = "0.1.0"
