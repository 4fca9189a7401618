"""Going on with a session that is not running, in the config folder that it belongs to. All of these block."""

import os
import shutil
import sys

from passdown.catalog.model import SessionEntry
from passdown.host import resume
from passdown.services.library import Library
from passdown.services.live.gauge import home_of


def resume_command(library: Library, entry: SessionEntry) -> str:
    return resume.resume_command(entry.id, entry.cwd, home_of(library, entry.path))


def resume_in_window(library: Library, entry: SessionEntry) -> None:
    resume.resume_in_window(entry.id, entry.cwd, home_of(library, entry.path))


def fresh_command(library: Library, entry: SessionEntry) -> str:
    """A command that starts a new session with this one's brief in its box."""
    program = "passdown" if shutil.which("passdown") else os.path.join(os.path.dirname(sys.executable), "passdown")
    return resume.fresh_command(entry.path, entry.cwd, home_of(library, entry.path), program)


def fresh_in_window(library: Library, entry: SessionEntry, brief: str) -> None:
    resume.fresh_in_window(brief, entry.cwd, home_of(library, entry.path))
