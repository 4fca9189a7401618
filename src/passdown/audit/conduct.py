"""Whether a summary keeps a doubtful rule on how to work, for which a loose restatement will do."""

from passdown.audit.losses import keeps
from passdown.audit.summary import Summary
from passdown.ledger.conduct import habits_in, orders_in
from passdown.text.words import fold, terms


def is_restated(summary: Summary, rule: str) -> bool:
    """By the clause that gives the order, or by any words for the same habit. A question states no rule."""
    for order in orders_in(rule):
        # Half of two words would be found anywhere.
        if keeps(summary, order, "rule") if len(terms(order)) > 2 else summary.repeats(order):
            return True
    statements = (fold(line) for _, line in summary.prose if not line.rstrip("\"”'* ").endswith("?"))
    habits = habits_in(fold(rule))
    return bool(habits) and any(habits & habits_in(line) for line in statements)
