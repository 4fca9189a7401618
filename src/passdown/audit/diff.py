"""A handoff against the one before, by section and by item. Rewording an item does not change it."""

from collections.abc import Iterator, Sequence

from passdown.audit.files import names_file
from passdown.audit.losses import titles_of
from passdown.audit.model import Change
from passdown.audit.summary import Passages, Summary, quotations_in
from passdown.handoff.lists import list_entries
from passdown.handoff.pending import Pending, pending_items, says_nothing
from passdown.handoff.sections import body_of
from passdown.ledger.rules import rules_in
from passdown.ledger.segment import Segment
from passdown.progress.finished import file_edited, shown_finished
from passdown.text.display import one_line, shorten
from passdown.text.done import tells_done, tells_open
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import covered, terms, words_of
from passdown.transcript.events import Place, UserMessage

# src/export.py, C:\shop\cart.cs or Makefile
_PATH = lazy(r"[\w./\\@~:\[\]-]{0,300}\.[A-Za-z]\w{0,9}(?![\w(/\\])|(?:Make|Docker|Just)file\b")
_OTHER_SECTIONS = ("standing", "next", "current", "intent", "concepts", "errors", "solving", "messages", "other")
_WORK = ("files", "errors", "solving", "current")
_TASK_ORDER = ("vanished", "new", "finished", "carried")
# The share of an entry's terms that a rewording of it has.
_SAME = 0.6
_MOST_TASKS = 200
_LONGEST_SHOWN = 200
_LONGEST_COMPARED = 2000


def compare(older_text: str, newer_text: str, between: Segment | None = None) -> tuple[Change, ...]:
    """Tasks first, then rules, files and the other sections. What happened `between` shows more tasks as finished."""
    older, newer = Summary(older_text), Summary(newer_text)
    changes = [*_tasks(older, newer, between)]
    changes += _lost_and_gained("rules", older, newer, _rules(older), _rules(newer))
    changes += [Change("files", "lost", path) for path in _files(older) if not names_file(newer, path)]
    changes += [Change("files", "gained", path) for path in _files(newer) if not names_file(older, path)]
    rules = {change.text for change in changes if change.section == "rules"}
    for key in _OTHER_SECTIONS:
        others = _lost_and_gained(key, older, newer, _entries(older, key), _entries(newer, key))
        changes += [change for change in others if change.text.strip('"“”') not in rules]
    return tuple(dict.fromkeys(changes))


def limits_of(*texts: str) -> tuple[str, ...]:
    """What a comparison of these summaries leaves out."""
    if any(len(_pending(Summary(text))) > _MOST_TASKS for text in texts):
        return (f"Only the first {_MOST_TASKS} pending tasks of each were compared.",)
    return ()


def _tasks(older: Summary, newer: Summary, between: Segment | None) -> list[Change]:
    was_open = [task.text for task in _pending(older)[:_MOST_TASKS] if task.state == "open"]
    now = _pending(newer)[:_MOST_TASKS]
    is_open = [task for task in now if task.state == "open"]
    start = between.before.at.line if between and between.before else 0
    done = [task.text for task in now if task.state == "done"]
    reports = [line for key, line in newer.prose if key not in ("intent", "messages", "concepts") and tells_done(line)]
    told_done = Passages(map(terms, (*done, *reports)))
    upcoming = [line for key, line in newer.prose if _lies_ahead(key, line)]
    ahead = Passages(map(terms, (*upcoming, *(detail for task in is_open for detail in task.details))))
    work = frozenset().union(*(terms(line) for line in newer.lines_of(*_WORK) if not tells_open(line)))
    changes, carried = [], set()
    for task in was_open:
        closest = max(is_open, key=lambda other: _likeness(task, other.text), default=None)
        if closest and _likeness(task, closest.text) >= _SAME:
            carried.add(closest.text)
            changes.append(_change("pending", "carried", closest.text))
        elif (
            task in done
            or told_done.share(terms(task)) >= _SAME
            or (between and shown_finished(between.session, task, start))
        ):
            changes.append(_change("pending", "finished", task))
        elif ahead.share(terms(task)) >= _SAME:
            changes.append(_change("pending", "carried", task))
        elif _is_in_the_work(task, work, between):
            changes.append(_change("pending", "finished", task))
        else:
            changes.append(_change("pending", "vanished", task))
    changes += [_change("pending", "new", task.text) for task in is_open if task.text not in carried]
    return sorted(changes, key=lambda change: _TASK_ORDER.index(change.verdict))


def _is_in_the_work(task: str, work: frozenset[str], between: Segment | None) -> bool:
    """Whether a long task's title was reported done, or the newer summary's account of the work has its words."""
    if between is None or between.before is None or not (between.edits or between.delegations):
        return False
    start = between.before.at.line
    titles = [title for title in titles_of(task) if len(terms(title)) > 2]
    if any(shown_finished(between.session, title, start) for title in titles[:2]):
        return True
    return len(terms(task)) > 3 and covered(task, work) >= (0.5 if file_edited(between.session, task, start) else 0.7)


def _pending(summary: Summary) -> Sequence[Pending]:
    return pending_items(body_of(summary.sections, "pending"))


def _lies_ahead(key: str, line: str) -> bool:
    return not tells_done(line) if key == "next" else key == "current" and tells_open(line)


def _within(text: str, other: str) -> float:
    """The share of the text's terms that the other has."""
    own = terms(text[:_LONGEST_COMPARED])
    return len(own & terms(other[:_LONGEST_COMPARED])) / len(own) if own else float(words_of(text) == words_of(other))


def _likeness(one: str, other: str) -> float:
    """How alike two tasks are, from 0 to 1. Either may have gained detail, so the higher share counts double."""
    lower, higher = sorted((_within(one, other), _within(other, one)))
    return (lower + 2 * higher) / 3


def _lost_and_gained(section: str, older: Summary, newer: Summary, old: list[str], new: list[str]) -> Iterator[Change]:
    """The entries that the other summary lacks. One that only moved to another section is not among them."""
    for verdict, items, other in (("lost", old, newer), ("gained", new, older)):
        for item in dict.fromkeys(items):
            if not other.repeats(item) and other.share_together(terms(item[:_LONGEST_SHOWN])) < _SAME:
                yield _change(section, verdict, item)


def _change(section: str, verdict: str, text: str) -> Change:
    return Change(section, verdict, shorten(text.replace("**", ""), _LONGEST_SHOWN))


def _entries(summary: Summary, key: str) -> list[str]:
    body = body_of(summary.sections, key)
    if says_nothing(body):
        return []
    entries = [entry.text for entry in list_entries(body)]
    # These two are prose, whose first sentence says where things stand.
    return split_sentences(entries[0][:_LONGEST_COMPARED])[:1] if entries and key in ("next", "current") else entries


def _rules(summary: Summary) -> list[str]:
    """The sentences that are worded as rules, in its quotations or in its own words."""
    lines = [unbulleted(line.replace("**", "")) for key, line in summary.prose if key not in ("files", "errors")]
    texts = (text for line in lines for text in quotations_in(line) or [line])
    return [rule.text for text in texts for rule in rules_in(UserMessage(Place(0, 0, "", ""), text))]


def _files(summary: Summary) -> list[str]:
    """The paths that head the entries of Files and Code Sections."""
    found = []
    for line in summary.lines_of("files"):
        head = line.strip(" \t-*•#").lstrip("0123456789.) *")
        code = head[1:].partition("`")[0] if head.startswith("`") else ""
        if code.startswith(("/", "~")) and _PATH.fullmatch(code.replace(" ", "")):
            found.append(code)
        elif path := _PATH.match(code or head):
            found.append(path[0])
    return [one_line(path).replace("\\", "/") for path in dict.fromkeys(found)]
