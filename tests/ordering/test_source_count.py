import pytest

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.ordering.thesis.source_count import parse_source_count


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5K", 5000),
        (" 5 k", 5000),
        ("2.5K", 2500),
        ("5,000", 5000),
        ("5 000", 5000),
        ("0", 0),
        ("", None),
        ("All", None),
    ],
)
def test_parse_source_count(text, expected):
    assert parse_source_count(text) == expected


@pytest.mark.parametrize("text", ["K", "-5", "5,00", "5.5", "1.2345K", "²", "9" * 5000], ids=lambda text: text[:8])
def test_parse_source_count_rejects_other_text(text):
    with pytest.raises(SettingError, match="5000 or 5K"):
        parse_source_count(text)
