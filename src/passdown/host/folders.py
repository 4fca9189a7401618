"""passdown's own folders. The hook imports this at every call, so it imports next to nothing."""

import os
import sys
import zlib

# The variable, and the folder without it on Linux and on macOS.
CONFIG = ("XDG_CONFIG_HOME", "~/.config", "~/Library/Application Support")
DATA = ("XDG_DATA_HOME", "~/.local/share", "~/Library/Application Support")
CACHE = ("XDG_CACHE_HOME", "~/.cache", "~/Library/Caches")


def candidates(kind: tuple[str, str, str]) -> list[str]:
    """The preferred folder first. On macOS an install may have ignored the variable, so both places count."""
    variable, linux, macos = kind
    bases = [chosen] if os.path.isabs(chosen := os.environ.get(variable, "")) else []
    if sys.platform == "darwin" or not bases:
        bases.append(os.path.expanduser(macos if sys.platform == "darwin" else linux))
    if sys.platform == "darwin" and kind == CONFIG:  # People write this file themselves, where other tools keep theirs.
        bases.append(os.path.expanduser(linux))
    return list(dict.fromkeys(os.path.join(base, "passdown") for base in bases))


def folder(kind: tuple[str, str, str], holding: str = "") -> str:
    """The first candidate that already holds this file, else the preferred one."""
    found = candidates(kind)
    return next((each for each in found if os.path.exists(os.path.join(each, holding))), found[0])


def relay_dirs(cache: str = "") -> tuple[str, str]:
    """Where one hook leaves files for the next: in the cache, or among the temporary files if that is unwritable."""
    cache = cache or folder(CACHE)
    spare = f"passdown-relay-{zlib.crc32(os.fsencode(cache)):08x}"
    return os.path.join(cache, "relay"), os.path.join(os.environ.get("TMPDIR") or "/tmp", spare)


def is_own(folder: str) -> bool:
    """Whether it is there and this user made it. Anyone can make a folder or a link among the temporary files."""
    try:
        return os.lstat(folder).st_uid == os.getuid()
    except OSError:
        return False
