"""The outside: Claude Code's folders and processes, tmux, the clipboard."""
