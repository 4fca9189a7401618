"""Checks of the machine: file events, the clipboard's route, tmux."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing

import watchfiles

from passdown.host import tmux as server
from passdown.host.clipboard import has_desktop
from passdown.host.registry import running_sessions
from passdown.services.doctor import Diagnosis
from passdown.services.library import Library
from passdown.text.patterns import lazy

_PASSES_COPIES_ON = (3, 2)
_SLOW_ESCAPE = 100
# `3.3` in `3.3a` or `next-3.3`
_VERSION = lazy(r"(\d+)\.(\d+)")


def watcher(library: Library) -> Iterator[Diagnosis]:
    """Really sets the watches up, which is when the system's limits bite."""
    roots = [root for root in library.roots if os.path.exists(root)]
    if not roots:
        yield Diagnosis("ok", "Nothing to watch yet")
        return
    try:
        batches = watchfiles.watch(*roots, step=1, rust_timeout=1, yield_on_timeout=True, force_polling=False)
        with closing(batches):
            next(batches)
    except (OSError, RuntimeError) as error:
        limits = "Raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl"
        if sys.platform == "darwin":
            limits = "Keep the transcripts on a local disk, and raise the limit on open files with ulimit -n"
        remedy = "Give yourself permission to read every folder there" if isinstance(error, PermissionError) else limits
        yield Diagnosis("warning", f"No file events, so changes show late: {error}", remedy)
    else:
        yield Diagnosis("ok", "The transcripts can be watched")


def clipboard(_: Library) -> Iterator[Diagnosis]:
    """Judged by what is installed and set. Trying it would overwrite what the person has copied."""
    helper = next(filter(shutil.which, _clipboard_helpers()), None) if has_desktop() else None
    version = _tmux_version()
    if helper:
        yield Diagnosis("ok", f"Copies go through {helper}{', and to a tmux buffer' if version else ''}")
    elif has_desktop():
        remedy = "Install wl-clipboard for Wayland, or xclip for X"
        if sys.platform == "darwin":
            remedy = "Put /usr/bin, which holds pbcopy, on PATH"
        yield Diagnosis("warning", "No clipboard program was found", remedy)
    elif not version:
        remedy = "If they do not arrive, allow OSC 52 in the terminal, or run passdown in tmux"
        yield Diagnosis("warning", "Copies are offered to the terminal by OSC 52, which cannot be confirmed", remedy)
    elif version < _PASSES_COPIES_ON:
        yield Diagnosis("warning", "Copies reach only tmux's buffer", "Paste with prefix ], or upgrade to tmux 3.2")
    elif _option("set-clipboard") == "off":
        yield Diagnosis("warning", "Copies may reach only tmux's buffer", "In tmux.conf: set -s set-clipboard external")
    else:
        yield Diagnosis("ok", "Copies go to tmux's buffer, and tmux offers them to the terminal")


def tmux(library: Library) -> Iterator[Diagnosis]:
    if not server.inside():
        remedy = "Start Claude Code in tmux, then: tmux split-window -h -l 60 passdown"
        yield Diagnosis("warning", "Not in tmux, so passdown cannot follow a pane or send to one", remedy)
        return
    if not (panes := server.panes()):
        yield Diagnosis("problem", "TMUX is set, but no server answers", "Put tmux on PATH, or unset TMUX")
        return
    if neighbours := server.next_door(running_sessions(library.homes), panes):
        running, pane = neighbours[0]
        yield Diagnosis("ok", f"Claude Code is in pane {pane.index} of this window ({running.status or 'no status'})")
    else:
        remedy = "Start it in another pane. Claude Code 2.0 does not say where it runs"
        yield Diagnosis("warning", "No Claude Code is known to run in this window", remedy)
    if (delay := _option("escape-time")).isdecimal() and int(delay) > _SLOW_ESCAPE:
        yield Diagnosis("warning", f"tmux holds Escape back for {delay} ms", "In tmux.conf: set -s escape-time 10")


def _clipboard_helpers() -> list[str]:
    if sys.platform == "darwin":
        return ["pbcopy"]
    needs = {"clip.exe": "WSL_DISTRO_NAME", "wl-copy": "WAYLAND_DISPLAY", "xclip": "DISPLAY", "xsel": "DISPLAY"}
    return [helper for helper, variable in needs.items() if os.environ.get(variable)]


def _tmux_version() -> tuple[int, int] | None:
    """None with no server. A build with no number is taken to be new."""
    if (answer := server.tmux("display", "-p", "#{version}")) is None:
        return None
    found = _VERSION.search(answer)
    return (int(found[1]), int(found[2])) if found else _PASSES_COPIES_ON


def _option(name: str) -> str:
    return (server.tmux("show-options", "-sv", name) or "").strip()
