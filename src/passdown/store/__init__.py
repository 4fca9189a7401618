"""What passdown keeps, and must never lose: the archive, pins, choices and what the hooks gave."""
