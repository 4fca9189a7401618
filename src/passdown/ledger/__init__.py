"""A transcript's events as facts: who said what, what stands, what is open, what was edited and checked."""
