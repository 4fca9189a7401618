"""The navigator."""
