"""Finding messages in a transcript, and prompts in Claude Code's history."""
