import pytest

from passdown.text.questions import closing_question


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("The totals match.\n\nShall I push?", "Shall I push?"),
        ("**Do you want the cleanup too?** It is three lines.", "Do you want the cleanup too?"),
        ("Where does it go?\n\n1. The header\n2. The footer", "Where does it go?"),
        ("Where does it go?\n\n**A)** The header\n\n**B)** The footer\n\nC) Nowhere", "Where does it go?"),
        ("Which one is better?\n\n- Streams\n- Batches\n\nI lean to streams.", "Which one is better?"),
        ("Is the flag still used? If not, I will delete it.", "Is the flag still used?"),
        ("Overwrite it? (y/n)", "Overwrite it?"),
        ("修正しました。再インストールしますか？", "再インストールしますか？"),
        ("C'est corrigé. Je continue ?", "Je continue ?"),
        ("Why did it fail? The rounding came too early. It is fixed.", ""),
        ("- Do your tests pass? Yes.\n- Is it pushed? No.", ""),
        ("## What changed?\n\nThe rounding.", ""),
        ('The dialog now says "Are you sure?"', ""),
        ("Done:\n```\nconst name = user?\n```", ""),
        ("The pattern is now `colou?`", ""),
        ("See https://example.com/search?q=1", ""),
        ("> Can you fix it?\n\nFixed.", ""),
        ("Shall I push?\n\nI checked, and the rule says to.\n\nIt is pushed.", ""),
        ("Let me know if anything else comes up.", ""),
    ],
)
def test_a_question_to_the_person_is_told_from_other_question_marks(text, question):
    assert closing_question(text) == question
