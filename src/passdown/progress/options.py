"""Which of the agent's options the person chose by its number or letter."""

import re

from passdown.ledger.session import Session
from passdown.ledger.turns import between, report
from passdown.progress import request_cues as cues
from passdown.progress.requests import LOOKED_BACK, Request, read
from passdown.text.display import one_line
from passdown.text.excerpts import excerpt
from passdown.text.fences import lines_and_fences
from passdown.text.secrets.masking import masked
from passdown.text.words import fold

_LONGEST = 160


def chosen_option(session: Session) -> Request | None:
    """Until the agent has reported on it. None unless just one line of the reply before the choice has that label."""
    said = [one for one in session.messages[-LOOKED_BACK:] if one.via == "prompt" and read(one).act != "nudge"][-2:]
    if len(said) < 2 or not (choice := re.match(cues.CHOOSES, fold(said[1].text[:_LONGEST]))):
        return None
    line, later = said[1].at.line, between(session.messages, said[1].at.line)
    if report(session, line) or any(read(other).amends and read(other).act != "question" for other in later):
        return None
    if not (reply := report(session, said[0].at.line, line)):
        return None
    label = choice[1] or choice[2]
    rows = [row.replace("**", "").lstrip("#-* ") for row in lines_and_fences(reply.text) if isinstance(row, str)]
    named = [row for row in rows if re.match(rf"(?i)(?:option|approach) {label}\b.{{8}}", row)]
    found = named or [row for row in rows if re.match(rf"(?i){label}[.)] .{{8}}", row)]
    if len(found) != 1:
        return None
    return Request(excerpt(one_line(masked(found[0])), _LONGEST), "option you chose", reply.at)
