import pytest
from pydantic import ValidationError

from churnwatch.settings.input import InputSettings


@pytest.mark.parametrize("encoding", ["klingon", "zip"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(ValidationError, match="not a known text encoding"):
        InputSettings(encoding=encoding)


def test_a_sheet_may_be_named_with_a_year():
    assert InputSettings(sheet=2026).sheet == "2026"
