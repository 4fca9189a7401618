"""From a session to the focus line."""
