import pytest

from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.detokenization import detokenize


@pytest.mark.parametrize(
    ("language", "tokens", "expected"),
    [
        ("en", 'He said , " go ( now ) " .', 'He said, "go (now)".'),
        ("en", "“ It 's the boys ' 5 % , ” I said", "“It's the boys' 5%,” I said"),
        ("en", "He lives in the U.S. .", "He lives in the U.S."),
        ("en", "It costs $ 5 .", "It costs $5."),
        ("en", "a ' good ' one", "a 'good' one"),
        ("cs", "„ Dej mi 5 % , “ řekl .", "„Dej mi 5 %,“ řekl."),
    ],
)
def test_punctuation_spacing_follows_the_language_conventions(language, tokens, expected):
    assert detokenize(tokens.split(), open_pack(language).conventions) == expected
