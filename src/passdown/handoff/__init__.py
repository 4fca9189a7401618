"""A summary's text, as sections and pending items."""
