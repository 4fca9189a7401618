"""Finding and masking passwords, tokens and keys."""
