import pytest

from ceskevety_tui import CeskeVetyError, Orderer


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"language": "xx"}, "use cs, en or a pack directory"),
        ({"method": "magic"}, "unknown method 'magic'; choose from morphological"),
        ({"method": "syntactic", "sources": 100_001}, "`sources` must be between 0 and 100000, got 100001"),
        ({"top": 0}, "`top` must be between 1 and 100, got 0"),
        ({"top": 2.5}, "`top` must be an integer, got 2.5"),
    ],
)
def test_error_for_an_invalid_setting_lists_the_valid_values(settings, expected_message):
    with pytest.raises(CeskeVetyError, match=expected_message):
        Orderer(**settings)
