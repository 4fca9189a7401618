"""The records on the person's side of a conversation, where it takes the records around one to say whose it is."""

from collections import deque

from passdown.text.patterns import lazy
from passdown.transcript.decode.authorship import Source, as_typed, command_in, event_of, source_of
from passdown.transcript.decode.jobs import ended_jobs
from passdown.transcript.decode.plans import opening_plan
from passdown.transcript.decode.queue import Queue
from passdown.transcript.decode.wrappers import prompt_text
from passdown.transcript.events import Delegated, Event, Place, Ran, UserMessage, Withdrawn
from passdown.transcript.jsonl.fields import mapping, string
from passdown.transcript.jsonl.records import Record

_OUTPUT_TAG = lazy(r"</?bash-std(?:out|err)>")  # <bash-stdout>
_MOST_SCHEDULES = 64


class Prompts:
    """Takes user records, queued commands, the queue's operations and system records."""

    def __init__(self) -> None:
        self.queue = Queue()
        # The commands that the agent has just called. Their records look like those that a person types.
        self.invoked: set[str] = set()
        # The prompts that the agent has scheduled. In the queue they look like the person's.
        self._scheduled: deque[str] = deque(maxlen=_MOST_SCHEDULES)
        self._fired = False
        self._shell_command = ""

    def called(self, kind: str, given: Record) -> None:
        """Takes a tool call that invokes a command or schedules a prompt."""
        if kind == "invoke":
            command = string(given.get("skill") or given.get("command"))
            self.invoked.add(command.strip().lstrip("/").partition(" ")[0])
        else:
            self._scheduled.append(string(given.get("prompt")).strip())

    def user(self, record: Record, content: object, at: Place) -> list[Event]:
        source, text = source_of(record), prompt_text(content)
        stripped, fired, self._fired = text.strip(), self._fired, False
        if fired and (source == "client" or (source != "typed" and as_typed(stripped) in self._scheduled)):
            source = "other"
        if stripped.startswith("<bash-") and (source != "typed" or stripped.endswith(">")):
            return self._shell_mode(stripped, at, string(record.get("cwd")))
        withdrawn = self._arrived(text, source, at)
        if plan := opening_plan(record, stripped, source, at):
            return withdrawn + plan
        if source in ("unsaid", "script") and self.invoked:
            command = command_in(stripped)
            if command and not self.invoked.isdisjoint((command[0], command[0].rpartition(":")[2])):
                return withdrawn
            self.invoked.clear()
        return withdrawn + _with_ended_jobs(event_of(text, at, source))

    def attachment(self, record: Record, at: Place) -> list[Event]:
        """Takes a `queued_command`, which is a message that was delivered mid-turn."""
        attachment = mapping(record.get("attachment"))
        source, text = source_of(record | attachment), prompt_text(attachment.get("prompt"))
        return self._arrived(text, source, at) + _from_queue(event_of(text, at, source, "queue"))

    def operation(self, record: Record, at: Place) -> list[Event]:
        text, operation = prompt_text(record.get("content")), record.get("operation")
        if operation == "enqueue":
            source = "other" if text.strip() in self._scheduled else source_of(record)
            event = None if opening_plan(record, text.strip(), source, at) else event_of(text, at, source, "queue")
            self.queue.add(text.strip(), at.line, spoken=isinstance(event, UserMessage))
            return _from_queue(event)
        if operation == "dequeue":
            self.queue.dequeue()
        elif operation == "remove":
            self.queue.remove(text.strip())
        elif operation in ("popAll", "popOne"):
            return [Withdrawn(at, line) for line in self.queue.take_back(text.strip())]
        return []

    def system(self, record: Record, at: Place) -> list[Event]:
        if record.get("subtype") == "scheduled_task_fire":
            self._fired = True
            if prompt := string(record.get("prompt")).strip():
                self._scheduled.append(prompt)
                return self._arrived(prompt, "other", at)
        if record.get("subtype") != "local_command":
            return []
        event = event_of(string(record.get("content")), at, "unsaid")
        # The model never sees these, so only an order to the client itself counts.
        return [event] if event and (not isinstance(event, UserMessage) or event.about == "/goal") else []

    def answered(self, *, in_words: bool) -> None:
        """The agent went on."""
        self._fired = False
        if self.queue.awaits_reply:
            self.queue.answered(in_words=in_words)

    def _arrived(self, text: str, source: Source, at: Place) -> list[Event]:
        return [Withdrawn(at, line) for line in self.queue.arrived(text, source)]

    def _shell_mode(self, text: str, at: Place, cwd: str) -> list[Event]:
        """A command that the person ran with `!`. Its output is in the next record."""
        events: list[Event] = []
        if text.startswith("<bash-input>"):
            command, _, text = text.removeprefix("<bash-input>").partition("</bash-input>")
            self._shell_command = command.strip()
            events = self._arrived(f"{self._shell_command}\n!{self._shell_command}", "unsaid", at)
        if self._shell_command and "<bash-std" in text:
            events.append(Ran(at, self._shell_command, _OUTPUT_TAG.sub("\n", text).strip(), "unknown", cwd))
            self._shell_command = ""
        return events


def _with_ended_jobs(event: Event | None) -> list[Event]:
    if isinstance(event, Delegated):
        return [event, *ended_jobs(event)]
    return [event] if event else []


def _from_queue(event: Event | None) -> list[Event]:
    """Of what the queue holds, only the person's words and the end of a job count."""
    if isinstance(event, Delegated):
        return [*ended_jobs(event)]
    return [event._replace(via="queue")] if isinstance(event, UserMessage) else []
