"""All that the bot can do, as typed functions. Chat, the command line and MCP reach the parts only here."""
