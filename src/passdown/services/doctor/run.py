"""Every check, in order. One that fails does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from passdown.config import Config, load_config
from passdown.errors import PassdownError, describe_crash
from passdown.host.folders import CONFIG
from passdown.host.paths import config_file, tilde
from passdown.services.doctor import Finding, files, machine
from passdown.services.library import Library

Checks = Mapping[str, Callable[[Library], Iterable[Finding]]]


def findings(
    projects: Sequence[str], config_readers: Iterable[Callable[[Config], object]], of_hooks: Checks
) -> Iterator[tuple[str, Finding]]:
    """Each with its check's name. The layers above give their own checks, and what they read from the config."""
    path = config_file()
    try:
        config = load_config(path)
        for read in config_readers:
            read(config)
        yield "config", Finding("ok", tilde(path) if os.path.exists(path) else f"Defaults; no {tilde(path)}")
    except PassdownError as error:
        config = Config(path)
        yield "config", Finding("problem", str(error), "Mend or remove it")
    yield from (("config", finding) for finding in files.unused(path, CONFIG))
    library = Library(config, projects)
    first = {"paths": files.paths, "watcher": machine.watcher, "clipboard": machine.clipboard, "tmux": machine.tmux}
    last = {"store": files.store, "index": files.index, "transcripts": files.transcripts}
    for name, check in {**first, **of_hooks, **last}.items():
        try:
            yield from ((name, finding) for finding in check(library))
        except OSError as error:
            yield name, Finding("problem", f"{tilde(str(error.filename))}: {error.strerror}", "Check its permissions")
        except Exception as e:
            yield name, Finding("problem", f"A bug stopped this check: {describe_crash(e)}", "Please report that line")
