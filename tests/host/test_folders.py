import sys
from types import SimpleNamespace

import pytest

from passdown.host import folders, paths
from tests.tools.catalogs import stored_bytes
from tests.tools.hooks import configure

XDG = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")


@pytest.fixture
def macos(monkeypatch):
    monkeypatch.setattr(folders, "sys", SimpleNamespace(platform="darwin"))


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's folders")
@pytest.mark.parametrize("value", ["", "relative"])
def test_an_empty_or_relative_variable_counts_as_unset(home, monkeypatch, value):
    monkeypatch.setenv("XDG_DATA_HOME", value)
    assert paths.data_dir() == home / ".local/share/passdown"


def test_on_macos_a_new_install_honours_the_variables(macos, home):
    assert (paths.data_dir(), paths.cache_dir()) == (home / ".local/share/passdown", home / ".cache/passdown")


def test_on_macos_what_was_stored_without_the_variables_is_still_found(macos, session, home, cli, monkeypatch):
    with monkeypatch.context() as earlier:
        for name in XDG:
            earlier.delenv(name)
        configure('theme = "nord"')
        session.prompt("Count the zebra herd").compact()
        cli("list")
    session.path.unlink()
    for folder in (".local/share", ".config", ".cache"):
        (home / folder / "passdown").mkdir(parents=True)
    assert [row["archived"] for row in cli("list", "--json").json] == [True]
    assert paths.config_file() == home / "Library/Application Support/passdown/config.toml"
    cli("forget", "--session", session.id)
    left = b"".join(file.read_bytes() for file in (home / "Library").rglob("*") if file.is_file())
    assert b"zebra" not in left + stored_bytes(home)


def test_on_macos_doctor_names_a_second_store_and_config(macos, home, cli):
    cli("pin", "add", "Use tabs", "--global")
    configure("")
    (native := home / "Library/Application Support/passdown").mkdir(parents=True)
    for name in ("passdown.db", "config.toml"):
        (native / name).touch()
        assert f"~/Library/Application Support/passdown/{name} is not in use" in cli("doctor").out


def test_on_macos_the_config_is_also_found_where_other_tools_keep_theirs(macos, home, monkeypatch):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    native, dotted = (home / base / "passdown/config.toml" for base in ("Library/Application Support", ".config"))
    assert paths.config_file() == native
    for file in (dotted, native):
        file.parent.mkdir(parents=True)
        file.touch()
        assert paths.config_file() == file
