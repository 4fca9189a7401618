import pytest

from passdown.config import Config, load_config
from passdown.demo.writer import Writer
from passdown.errors import PassdownError
from passdown.host.paths import config_file

EVERYTHING = """\
projects = ["~/elsewhere", "beside"]
theme = "nord"
archive = false
[keys]
copy = "Z,f5"
[gauge]
limit = 200_000
warn_percent = 0
[hooks]
instructions = "Keep the décor."
guard_percent = 70
notify = ["tmux"]
restore = false
"""


@pytest.fixture
def path():
    config_file().parent.mkdir(parents=True)
    return config_file()


def test_with_no_file_the_defaults_hold():
    assert load_config(config_file()) == Config(config_file())


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_setting_is_read_however_the_editor_saved_it(path, home, encoding, newline):
    path.write_text(EVERYTHING, encoding, newline=newline)
    projects = (home / "elsewhere", path.parent / "beside")
    expected = Config(
        path, projects, "nord", False, {"copy": "Z,f5"}, 200_000, 0, "Keep the décor.", 70, ("tmux",), False
    )
    assert load_config(path) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("archiv = true", "archiv is not a setting"),
        ('archive = "no"', "archive must be true or false"),
        ('projects = "~/a"', "projects must be a list of paths"),
        ("gauge = 3", "gauge must be a table"),
        ("[gauge]\nwarn_percent = 0.8", "gauge.warn_percent must be a whole number"),
        ("[gauge]\nlimit = true", "gauge.limit must be a number of tokens"),
        ('[hooks]\nnotify = ["email"]', "hooks.notify must be a list of"),
        ('[hooks]\ntheme = "nord"', "hooks.theme is not a setting"),
        ('[keys]\ncopy = ""', "keys.copy must be key names"),
        ("theme = nord", "is not valid TOML: Invalid value (at line 1"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(path, text, message):
    path.write_text(text)
    with pytest.raises(PassdownError) as error:
        load_config(path)
    assert str(error.value).startswith(f"{path}: {message}")


def test_commands_read_the_configured_projects_and_report_a_mistake_in_one_line(path, home, cli):
    path.write_text(EVERYTHING)
    session = Writer(home / "elsewhere").prompt("Export invoices").compact()
    assert [handoff["id"] for handoff in cli("list", "--json").json] == session.handoffs
    path.write_text("archive = 1")
    result = cli("list")
    assert (result.status, result.err) == (1, f"passdown: {path}: archive must be true or false\n")


@pytest.mark.parametrize(("text", "key"), [('theme = "Nord"', "theme"), ('[keys]\ncpy = "y"', "keys.cpy")])
def test_doctor_also_finds_the_mistakes_that_only_stop_the_navigator(path, cli, text, key):
    path.write_text(text)
    assert f"problem  config       {path}: {key} " in cli("doctor").out
