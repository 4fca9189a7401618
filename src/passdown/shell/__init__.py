"""A shell command's text and output as file actions, checks and failures."""
