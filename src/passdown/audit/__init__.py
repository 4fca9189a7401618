"""A handoff held against its transcript, and against the handoff before."""
