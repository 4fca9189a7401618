"""Every check, in order. One that fails does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from passdown.config import Config, forgiving_config
from passdown.errors import PassdownError, describe_crash
from passdown.host.folders import CONFIG
from passdown.host.paths import config_file, tilde
from passdown.services.doctor import Diagnosis, files, machine
from passdown.services.library import Library

Checks = Mapping[str, Callable[[Library], Iterable[Diagnosis]]]


def diagnoses(
    projects: Sequence[str], config_readers: Iterable[Callable[[Config], object]], of_hooks: Checks
) -> Iterator[tuple[str, Diagnosis]]:
    """Each comes with its check's name. The layers above give their own checks, and what they read from the config."""
    path = config_file()
    config, mistakes = forgiving_config(path)
    for read in config_readers:
        try:
            read(config)
        except PassdownError as error:
            mistakes.append(str(error))
    yield from (("config", Diagnosis("problem", mistake, "Mend or remove it")) for mistake in mistakes)
    if not mistakes:
        yield "config", Diagnosis("ok", tilde(path) if os.path.exists(path) else f"Defaults; no {tilde(path)}")
    yield from (("config", diagnosis) for diagnosis in files.unused(path, CONFIG))
    library = Library(config, projects)
    first = {"paths": files.paths, "watcher": machine.watcher, "clipboard": machine.clipboard, "tmux": machine.tmux}
    last = {"store": files.store, "index": files.index, "transcripts": files.transcripts}
    for name, check in {**first, **of_hooks, **last}.items():
        try:
            yield from ((name, diagnosis) for diagnosis in check(library))
        except OSError as error:
            yield name, Diagnosis("problem", f"{tilde(str(error.filename))}: {error.strerror}", "Check its permissions")
        except Exception as e:
            yield (
                name,
                Diagnosis("problem", f"A bug stopped this check: {describe_crash(e)}", "Please report that line"),
            )
