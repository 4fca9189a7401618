"""The task list kept by either family of task tools."""

from dataclasses import dataclass

from passdown.transcript.events import Place, TaskChanged, TodosWritten

_MOST_TASKS = 200
_LONGEST_TASK = 600


@dataclass(frozen=True, slots=True)
class Task:
    """`id` is empty for an item of a to-do list. `at` is where it last changed."""

    id: str
    text: str
    status: str
    at: Place

    @property
    def open(self) -> bool:
        return self.status not in ("completed", "cancelled")


def after(tasks: tuple[Task, ...], event: TodosWritten | TaskChanged) -> tuple[Task, ...]:
    """The list as the event leaves it."""
    if isinstance(event, TodosWritten):
        unchanged = {(task.text, task.status): task for task in tasks if not task.id}
        written = ((text[:_LONGEST_TASK], status) for text, status in event.todos[:_MOST_TASKS])
        todos = (unchanged.get(todo) or Task("", *todo, event.at) for todo in written)
        return (*(task for task in tasks if task.id), *todos)
    if not event.id:
        return tasks
    subject = event.subject[:_LONGEST_TASK]
    others = tuple(task for task in tasks if task.id != event.id)
    if event.created:
        return (*others[-_MOST_TASKS:], Task(event.id, subject, event.status, event.at))
    if event.status == "deleted":
        return others
    return tuple(
        Task(task.id, subject or task.text, event.status or task.status, event.at) if task.id == event.id else task
        for task in tasks
    )
