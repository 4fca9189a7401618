"""The records on the person's side of a conversation, where it takes the records around one to say whose it is."""

from passdown.transcript.decode.authorship import command_in, hear, source_of
from passdown.transcript.decode.queue import Queue
from passdown.transcript.events import Event, Place, Ran, UserMessage, Withdrawn
from passdown.transcript.jsonl.fields import mapping, string, text_of
from passdown.transcript.jsonl.records import Record


class Prompts:
    """`invoked` are the commands that the agent has just called. Their records look like those that a person types."""

    def __init__(self) -> None:
        self.queue = Queue()
        self.invoked: set[str] = set()
        self._shell = ""

    def user(self, record: Record, text: str, at: Place, parent: str) -> list[Event]:
        source, text = source_of(record), text.strip()
        events: list[Event] = [Withdrawn(at, line) for line in self.queue.arrived(text, source)]
        if text.startswith("<bash-"):
            return [*events, *self._shell_mode(text, at, string(record.get("cwd")))]
        if source == "unsaid" and self.invoked:
            command = command_in(text)
            if command and not self.invoked.isdisjoint((command[0], command[0].rpartition(":")[2])):
                return events
            self.invoked.clear()
        if event := hear(text, at, source, parent):
            events.append(event)
        return events

    def attachment(self, attachment: Record, at: Place) -> list[Event]:
        source, text = source_of(attachment), text_of(attachment.get("prompt"))
        events: list[Event] = [Withdrawn(at, line) for line in self.queue.arrived(text, source)]
        if isinstance(said := hear(text, at, source), UserMessage):
            events.append(said._replace(via="queue"))
        return events

    def operation(self, record: Record, at: Place) -> list[Event]:
        text, operation = text_of(record.get("content")).strip(), record.get("operation")
        if operation == "enqueue":
            said = hear(text, at, source_of(record))
            self.queue.add(text, at.line, spoken=isinstance(said, UserMessage))
            return [said._replace(via="queue")] if isinstance(said, UserMessage) else []
        if operation in ("dequeue", "remove"):
            self.queue.take(mid_turn=operation == "remove")
        elif operation in ("popAll", "popOne"):
            return [Withdrawn(at, line) for line in self.queue.take_back(text)]
        return []

    def system(self, record: Record, at: Place) -> list[Event]:
        if record.get("subtype") == "scheduled_task_fire":
            return [Withdrawn(at, line) for line in self.queue.fired()]
        event = hear(string(record.get("content")), at) if record.get("subtype") == "local_command" else None
        # The model never sees these, so only an order to the client itself counts.
        return [event] if event and (not isinstance(event, UserMessage) or event.about == "/goal") else []

    def _shell_mode(self, text: str, at: Place, cwd: str) -> list[Event]:
        """A command that the person ran with `!`. Its output is in the next record."""
        if text.startswith("<bash-input>"):
            self._shell, _, text = text.removeprefix("<bash-input>").partition("</bash-input>")
        if not (self._shell and "<bash-std" in text):
            return []
        command, self._shell = self._shell, ""
        for tag in ("<bash-stdout>", "</bash-stdout>", "<bash-stderr>", "</bash-stderr>"):
            text = text.replace(tag, "\n")
        return [Ran(at, command.strip(), text.strip(), "unknown", cwd)]


def invoked_by(block: Record) -> str:
    """The name of the command or skill that a tool call invokes."""
    given = mapping(block.get("input"))
    return string(given.get("skill") or given.get("command")).strip().lstrip("/").partition(" ")[0]
