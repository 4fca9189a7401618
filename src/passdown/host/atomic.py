"""Replacing a file so that a kill or a full disk leaves either the old one or the new."""

import os
import stat
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_TEMPORARY = ".passdown-writing-"
# No write takes this many seconds.
_ABANDONED = 10


def replace_file(path: Path, content: bytes) -> None:
    """Writes all of it or nothing. An old file keeps its mode and owner, and a new one is private. Raises OSError."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(prefix=_TEMPORARY, dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            with suppress(FileNotFoundError):
                old = path.stat()
                with suppress(PermissionError):
                    os.fchown(descriptor, old.st_uid, old.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise


def remove_leftovers(folder: Path) -> None:
    """Removes the temporary files of a `replace_file` that was killed."""
    with suppress(OSError):
        for path in folder.glob(f"{_TEMPORARY}*"):
            if time.time() - path.stat().st_mtime > _ABANDONED:
                path.unlink()
