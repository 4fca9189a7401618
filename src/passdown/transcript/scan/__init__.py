"""What a listing needs from a transcript, found without parsing most of it."""
