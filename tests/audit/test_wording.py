"""What must not be taken for a loss, or for another language."""

import pytest

from passdown.audit.asked import with_focus
from passdown.audit.language import ENGLISH, language_of
from passdown.audit.summary import Summary
from passdown.config import DEFAULT_INSTRUCTIONS
from passdown.demo.writer import summary
from passdown.focus.render import _SENTENCES
from passdown.hooks.run.request import Request
from passdown.hooks.run.wording import focus

RELEASED = (
    "In the summary, keep the following. Keep decisions, their reasons and rejected approaches; "
    "mark what is unverified. In the summary, keep the goal and what is still open."
)


def hooked(trigger):
    line = (
        "In the summary, keep any work in progress and what is still open. Keep these open tasks: export; and 3 more."
    )
    request = Request({"hook_event_name": "PreCompact", "trigger": trigger})
    return focus(
        request, f"{line} Keep the plan I approved and which of its steps are done.", DEFAULT_INSTRUCTIONS, ["export"]
    )[0]


DRAFTED = [
    f"Keep {lead}{chr(34) * one.quoted}export{chr(34) * one.quoted}{one.after}."
    for one in _SENTENCES.values()
    for lead in filter(None, (one.one, one.several))
]


@pytest.mark.parametrize("text", [RELEASED, hooked("auto"), hooked("manual"), *DRAFTED])
def test_passdowns_own_wording_is_never_a_loss(text):
    assert with_focus([], Summary(summary(intent="The export")), text, standing=False)[0] == []


@pytest.mark.parametrize(
    ("text", "english"), [("Keep the résumé field", True), ("Never email José", True), ("Garde le résumé", False)]
)
def test_one_accented_word_does_not_make_another_language(text, english):
    assert (language_of(text) == ENGLISH) is english
