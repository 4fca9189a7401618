"""A transcript's events, folded into the present state of its session."""
