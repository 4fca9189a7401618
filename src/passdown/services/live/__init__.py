"""Sessions as they run: watching them, their status and gauge, sending to them and resuming them."""
