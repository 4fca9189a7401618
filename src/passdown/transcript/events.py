"""What can happen in a transcript.

These are named tuples because a large session makes a hundred thousand of them, and frozen dataclasses take three
times as long to build.
"""

from typing import Literal, NamedTuple

# Stands for the end of the file, as a line or as an offset.
END = 1 << 62

# The ranks of a title. The highest wins.
SUMMARY_TITLE = 1  # An old client's `summary` record, which is often about another session.
MODEL_TITLE = 2
OWN_TITLE = 3

Trigger = Literal["auto", "manual"]
Via = Literal["prompt", "queue", "refusal", "answer", "command"]
Change = Literal["write", "create", "remove"]


class Place(NamedTuple):
    """Where a record stands. `record` is its uuid, and is empty when it has none."""

    line: int
    offset: int
    record: str
    timestamp: str


class UserMessage(NamedTuple):
    """The person's own words. `about` is the question that they answer, or the slash command that they follow.

    `text` is all of it, `pastes` are the parts that were pasted, and `beside` is what was typed around those.
    Of a `clipped` one only both ends are in `text`: `whole_message` reads the rest.
    """

    at: Place
    text: str
    via: Via = "prompt"
    about: str = ""
    clipped: bool = False
    pastes: tuple[str, ...] = ()
    beside: str = ""

    @property
    def typed(self) -> str:
        return self.beside if self.pastes else self.text


class Withdrawn(NamedTuple):
    """The queued words on `line` were taken back, or are about to be said again in a record of their own."""

    at: Place
    line: int


class Replied(NamedTuple):
    at: Place
    text: str


class Measured(NamedTuple):
    """The size of the context after a reply."""

    at: Place
    tokens: int
    model: str


class Located(NamedTuple):
    """The folder, branch or client version changed. `moved` marks a `/cd`, which takes the session along."""

    at: Place
    cwd: str
    branch: str
    version: str
    moved: bool = False


class Titled(NamedTuple):
    at: Place
    text: str
    rank: int


class Linked(NamedTuple):
    at: Place
    pull_request: int
    repository: str = ""  # Its name, without the owner.


class Edited(NamedTuple):
    """It is `created` when the session made the file."""

    at: Place
    path: str
    created: bool = False


class Ran(NamedTuple):
    """A shell command and what came back. `error` is only the client's flag: most failing test runs lack it.

    A command that the person ran has an `unknown` ending. `changes` and `reported` are what the client itself noticed:
    the files that the command touched, and a `commit` or a `push`.
    """

    at: Place
    command: str
    output: str
    ending: Literal["finished", "error", "killed", "background", "refused", "unknown"]
    cwd: str = ""
    changes: tuple[tuple[str, Change], ...] = ()
    reported: tuple[str, ...] = ()


class Called(NamedTuple):
    """The agent's first tool call since it, or the person, last spoke."""

    at: Place


class Cleared(NamedTuple):
    """Nothing before `line` counts any more: after a `/clear`, or after a rewind to the very start."""

    at: Place
    line: int
    rewound: bool = False


class Abandoned(NamedTuple):
    """The records from `line` up to this one were taken back or rewound, and are no part of the conversation."""

    at: Place
    line: int


class Continued(NamedTuple):
    """This session goes on from the one whose id is `origin`: after a plan's "clear context", or a pasted brief."""

    at: Place
    origin: str


class JobStarted(NamedTuple):
    """A command or a subagent began in the background. `what` is its description, or else its command."""

    at: Place
    id: str
    what: str


class JobEnded(NamedTuple):
    """The background job with this id reported back, or was stopped."""

    at: Place
    id: str


class Delegated(NamedTuple):
    """A subagent or a background job reported back. What it did itself is not in this transcript."""

    at: Place
    report: str


class Planned(NamedTuple):
    """A plan that the person approved."""

    at: Place
    text: str


class TodosWritten(NamedTuple):
    """The whole list, as pairs of text and status."""

    at: Place
    todos: tuple[tuple[str, str], ...]


class TaskChanged(NamedTuple):
    """A task was created or updated. An empty subject or status is unchanged."""

    at: Place
    id: str
    subject: str
    status: str
    created: bool = False


class Summarized(NamedTuple):
    """A compaction. `preserved` are the records kept verbatim; `direction` is set for a rewind's summary.

    `queued` are the lines of messages that still waited in the queue, so that its author never saw them.
    """

    at: Place
    text: str
    version: str = ""
    trigger: Trigger | None = None
    pre_tokens: int | None = None
    post_tokens: int | None = None
    preserved: tuple[str, ...] = ()
    direction: str = ""
    sidechain: bool = False
    queued: tuple[int, ...] = ()


class CompactTyped(NamedTuple):
    """A `/compact` command. It is written after the summary that it caused, or alone if it failed."""

    at: Place
    focus: str


class CommandEnded(NamedTuple):
    """A slash command's output. `model` is the one that it switched to, as Claude Code labels it."""

    at: Place
    failed: bool
    model: str = ""


Event = (
    UserMessage
    | Withdrawn
    | Replied
    | Measured
    | Located
    | Titled
    | Linked
    | Edited
    | Ran
    | Called
    | Cleared
    | Abandoned
    | Continued
    | JobStarted
    | JobEnded
    | Delegated
    | Planned
    | TodosWritten
    | TaskChanged
    | Summarized
    | CompactTyped
    | CommandEnded
)
