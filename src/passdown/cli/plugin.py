"""The `plugin` command, which answers the Claude Code plugin's module: `/passdown`, and the agent's recall tool."""

import sys
from typing import Any

import click
import orjson

from passdown.cli.common import open_library, print_json
from passdown.errors import PassdownError
from passdown.services.search.tool_spec import TOOL
from passdown.text.display import harmless


@click.command(hidden=True)
def plugin() -> None:
    """Answer one request of the Claude Code plugin's, as JSON from stdin to stdout.

    The plugin runs this itself. To install the plugin, see docs/plugin.md.
    """
    try:
        reply = _answer(_request())
    except PassdownError as error:
        reply = {"error": harmless(str(error))}
    print_json(reply)


def _request() -> dict[str, Any]:
    try:
        request = orjson.loads(sys.stdin.buffer.read())
    except orjson.JSONDecodeError:
        request = None
    if not isinstance(request, dict) or not all(isinstance(request.get(key), str) for key in ("session", "folder")):
        raise PassdownError("The request is not a JSON object with a session and a folder")
    return request


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    # Claude Code waits for `start` each time that it starts, so each other action imports what it needs.
    match request:
        case {"action": "start"}:
            return {"tool": TOOL}
        case {"action": "command", "arguments": str(arguments)}:
            from passdown.cli.slash_command import run_slash_command

            return run_slash_command(open_library(()), request["session"], request["folder"], arguments)
        case {"action": "recall", "input": dict(given)}:
            from passdown.services.search.tool import call_tool

            return {"text": call_tool(open_library(()), request["session"], given)}
    raise PassdownError("This passdown does not know the plugin's request. Update both from the same repository")
