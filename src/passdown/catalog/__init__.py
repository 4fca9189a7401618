"""Claude Code's files as projects, sessions and handoffs. All of it can be read again from those files."""
