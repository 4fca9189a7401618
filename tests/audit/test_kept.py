"""How much of a message's wording a handoff holds."""

import pytest

from passdown.audit.losses import kept_of
from passdown.audit.summary import Summary

SUMMARY = Summary("""Summary:
1. Primary Request and Intent:
   Go through the invoices and round every total to five centimes. I would like you to know that.
6. All user messages:
   - "Export the invoices as `CSV`,
     one file a quarter"
   - "ship it"
   - carry on
   - "Warn when the balance > 20 francs"
   - "请把发票导出为表格文件"
""")


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("export the invoices as CSV, one file a quarter.", "whole"),
        ("Export the invoices as CSV, one file a quarter. But not the drafts.", "part"),
        ("Warn when the balance < 20 francs", "part"),
        ("Totals are rounded to 5 centimes", "none"),
        ("I would like you to stop", "none"),
        ("one file a quarter", "whole"),
        ("Ship it!", "whole"),
        ("carry on", "whole"),
        ("go", "none"),
        ("", "none"),
        ("请把发票导出为表格文件", "whole"),
        ("请把发票导出为表格文件，不要草稿", "part"),
    ],
)
def test_only_wording_counts(message, kept):
    assert kept_of(SUMMARY, message) == kept
