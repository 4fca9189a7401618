"""passdown's entries in Claude Code's settings: adding them, removing them, and their status."""
