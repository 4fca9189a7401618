"""Finding the messages in a transcript that hold some words."""
