"""Text as text: sentences, fences, words and case, secrets, widths and times. Nothing here knows a transcript."""
