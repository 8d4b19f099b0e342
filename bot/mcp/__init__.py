"""A person's memories as MCP tools, over stdio and HTTP. Only `server`, `stdio` and `streamable` import the SDK."""
