"""A person's memories as MCP tools, over stdio and HTTP. Only `server`, `stdio` and `http` import the SDK."""
