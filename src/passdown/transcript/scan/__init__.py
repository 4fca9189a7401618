"""Quick readings of a transcript that parse few of its lines: its outline, and how it ends."""
