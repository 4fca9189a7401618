import pytest

from passdown.text.words import fold, fold_to_bytes


@pytest.mark.parametrize(
    "text",
    ["TEXT", "A → B — It’s", "Straße ÉTÉ", "E\u0301te\u0301 =\u0338", "\u1100\u1161 ΟΔΟΣ \u212a", "x\ud800Y"],
)
def test_folding_to_bytes_gives_the_same_as_folding(text):
    assert fold_to_bytes(text) == fold(text).encode(errors="surrogatepass")
