import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.host.plain_text import as_plain_text


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Round\r\nthe totals\n\n", "Round\nthe totals"),
        ("  indented\n\tcode / and ! too", "  indented\n\tcode / and ! too"),
        ("/clear", "Text:\n/clear"),
        ("\n \u3000\ufeff/clear", "Text:\n \u3000\ufeff/clear"),
        ("\x1b[0m!make deploy", "Text:\n!make deploy"),
        ("Exit\n", "Text:\nExit"),
        ("exit codes matter", "exit codes matter"),
        ("## Pending", " ## Pending"),
        ("a\x1b[201~\r\x03b\x9b201~", "a\n\ufffdb"),
        ("in C:\\", "in C:\\ "),
        ("ask @sam", "ask @sam "),
        (
            "Read @notes.txt, @~/notes.txt and @notes.txt#L1 now",
            r"Read \@notes.txt, \@~/notes.txt and \@notes.txt#L1 now",
        ),
        ('@"notes.txt" by @dataclass or me@notes.txt', '\\@"notes.txt" by @dataclass or me@notes.txt'),
        ("Files:\n/tmp/a chart.PNG\nsee /tmp/b.png", "Files:\n`/tmp/a chart.PNG`\nsee /tmp/b.png"),
        (" \n", ""),
    ],
)
def test_only_what_the_box_would_act_on_is_changed(text, sent, home):
    (home / "notes.txt").touch()
    assert as_plain_text(text, str(home)) == sent


@given(st.text(st.sampled_from("\x1b[201~/!\r\n\t\x00\x03\x7f\x9b\ud800 @a\\")))
def test_no_text_ends_the_paste_or_starts_a_command(text):
    sent = as_plain_text(text, "/nowhere")
    assert sent.replace("\n", "").replace("\t", "").isprintable()
    assert not sent.lstrip().startswith(("/", "!"))
    assert not sent.endswith("\\")
