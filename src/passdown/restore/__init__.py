"""What goes back to the agent: the note after a compaction, and the brief after `/clear`."""
