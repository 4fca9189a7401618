"""What a newly started passdown sees."""

from passdown.config import Config
from passdown.services.library import Library


def started(projects, **settings):
    return Library(Config(**settings), [projects])


def catalog_of(projects, **settings):
    return started(projects, **settings).scanner.scan()


def handoffs_of(projects):
    """Oldest first."""
    return list(reversed(catalog_of(projects).handoffs))


def stored_bytes(home):
    """Every byte that passdown has written."""
    files = [file for folder in (".cache", ".local") for file in (home / folder).rglob("*") if file.is_file()]
    return b"".join(file.read_bytes() for file in files)
