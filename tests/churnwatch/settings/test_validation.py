import pytest
from pydantic import ValidationError

from churnwatch.settings.validation import Override


def test_codes_that_yaml_reads_as_numbers_are_labels():
    assert Override(allowed=[7, "x"]).allowed == ("7", "x")


def test_a_range_out_of_order_is_refused():
    with pytest.raises(ValidationError, match="min is above max"):
        Override(min=5, max=1)
