"""The MCP server: tool schemas, reply text and the usage guide."""
