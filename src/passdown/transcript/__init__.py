"""Reading transcripts: the only code that knows Claude Code's JSONL."""
