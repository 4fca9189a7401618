"""What Claude Code calls: `passdown hook`."""
