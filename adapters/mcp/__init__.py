"""Serves the tools to people's own assistants, by the Model Context Protocol."""
