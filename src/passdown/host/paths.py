"""Where Claude Code and passdown keep things."""

import os
from pathlib import Path

from passdown.host.folders import CACHE, CONFIG, DATA, folder

STORE = "passdown.db"
INDEX = "index.db"
SETTINGS = "config.toml"


def claude_dir() -> Path:
    return Path(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def config_file() -> Path:
    return Path(folder(CONFIG, SETTINGS), SETTINGS)


def data_dir() -> Path:
    return Path(folder(DATA, STORE))


def cache_dir() -> Path:
    return Path(folder(CACHE))


def working_dir() -> str:
    """Empty when the folder has been deleted."""
    try:
        return os.getcwd()
    except OSError:
        return ""


def create_private(file: Path) -> None:
    """Make sure that the file exists, readable by its owner alone, in a folder that is too."""
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.parent.chmod(0o700)
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))


def tilde(path: str | Path) -> str:
    """The path as a person would write it."""
    home, text = os.path.expanduser("~"), str(path)
    return f"~{text[len(home) :]}" if len(home) > 1 and f"{text}/".startswith(f"{home}/") else text
