"""The question that waits for the person's answer."""

from passdown.ledger.session import Session
from passdown.ledger.turns import closing_reply
from passdown.text.display import shorten
from passdown.text.excerpts import quotable
from passdown.text.questions import closing_question

_LONGEST_QUESTION = 300


def waiting_question(session: Session) -> str:
    """The question with which the agent ended its turn, on one line and masked. It is "" once the person speaks."""
    reply = closing_reply(session)
    return shorten(quotable(closing_question(reply.text)), _LONGEST_QUESTION) if reply else ""
