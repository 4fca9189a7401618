"""Widgets. They show values and post messages."""
