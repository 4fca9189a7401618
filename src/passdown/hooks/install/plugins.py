"""The hooks that an installed plugin brings."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from passdown.errors import PassdownError
from passdown.hooks.install.settings_file import SettingsFile, read_as_client
from passdown.host.paths import claude_dir


def plugin_settings(name: str, folders: list[str]) -> Iterator[SettingsFile]:
    """Each file of hooks in the plugin called `name@marketplace`, as installed for a session in one of `folders`."""
    if not (root := _root(name, folders)):
        return
    manifest = root / ".claude-plugin/plugin.json"
    declared = _read(manifest).get("hooks")
    files = [root / "hooks/hooks.json"]
    for source in declared if isinstance(declared, list) else [declared]:
        if isinstance(source, dict):
            yield SettingsFile(manifest, None, source if "hooks" in source else {"hooks": source})
        elif isinstance(source, str):
            files.append(root / source)
    for path in dict.fromkeys(files):
        yield SettingsFile(path, None, _read(path))


def _root(name: str, folders: list[str]) -> Path | None:
    plugins = _read(claude_dir() / "plugins/installed_plugins.json").get("plugins")
    installs = plugins.get(name) if isinstance(plugins, dict) else None
    # The file's first format has one install for each plugin, and no list.
    for install in installs if isinstance(installs, list) else [installs]:
        if not isinstance(install, dict) or install.get("projectPath") not in (None, *folders):
            continue
        if isinstance(path := install.get("installPath"), str) and os.path.isdir(path):
            return Path(path)
    return None


def _read(path: Path) -> dict[str, Any]:
    try:
        return read_as_client(path).values
    except (PassdownError, ValueError):
        return {}
