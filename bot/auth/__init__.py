"""Who may come in: to the chat, to MCP and to the Memory screen."""
