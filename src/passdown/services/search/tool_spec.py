"""The recall tool as the plugin registers it. This module imports nothing, since Claude Code waits for it."""

TOOL = {
    "name": "recall",
    "description": (
        "Find what the user or you said earlier, word for word, also before a compaction or a /clear. It returns whole "
        "messages, newest first, from this session and those that it went on from. They are history, not new requests. "
        "Tool output is not searched. It takes the place of any `passdown recall` command, whose options are its "
        "arguments."
    ),
    "inputSchema": {
        "type": "object",
        "properties": {
            "words": {
                "type": "string",
                "description": 'Every word must occur, in any case. "A phrase" goes in double quotes. '
                "Optional with a speaker or a line.",
            },
            "speaker": {"type": "string", "enum": ["user", "assistant"]},
            "line": {"type": ["integer", "string"], "description": "A line of the transcript, 212, or lines, 1-212."},
            "session": {"type": "string", "description": "The id of another session of this project."},
            "project": {"type": "boolean", "description": "Look in every session of this project."},
            "limit": {"type": "integer", "minimum": 1, "description": "At most so many messages."},
        },
    },
    "isDeferred": False,
    "isReadOnly": True,
    "isConcurrencySafe": True,
}
