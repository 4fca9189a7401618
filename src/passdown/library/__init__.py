"""What is on disk: transcripts, the index and the store."""
