"""The entry that Claude Code calls, and its place in Claude Code's settings."""
