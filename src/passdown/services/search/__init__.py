"""Searching handoffs, and recalling messages."""
