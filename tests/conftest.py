"""Fixtures for every test. The first keeps all of them off the real home, tmux server and clipboard."""

import json
import os
from dataclasses import dataclass

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from passdown.cli.root import passdown
from passdown.config import Config
from passdown.demo.writer import Writer
from passdown.host import clipboard
from passdown.services.library import Library
from tests.tools.scratch import scratch_environment
from tests.tools.tmux import PrivateTmux

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    environment = scratch_environment(home)
    for name in os.environ.keys() - environment.keys() - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home)
    assert not clipboard.has_desktop()
    return home


@pytest.fixture
def projects(home):
    return home / ".claude" / "projects"


@pytest.fixture
def session(projects):
    return Writer(projects)


@pytest.fixture
def library(projects):
    return Library(Config(), [projects])


@pytest.fixture
def fold(library):
    """The Session that a writer's transcript folds to."""
    return lambda writer: library.sessions.load(str(writer.path))


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli():
    def run(*arguments, given=None):
        result = CliRunner().invoke(passdown, [str(a) for a in arguments], input=given, catch_exceptions=False)
        return Result(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def tmux(home):
    with PrivateTmux(dict(os.environ)) as server:
        yield server
