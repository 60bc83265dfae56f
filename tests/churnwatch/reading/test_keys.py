import io
from decimal import Decimal

import pandas as pd
import pytest

from churnwatch.errors import Refused


def test_keys_are_text(column):
    written = [" 007 ", "NA", "null", "123.0", '="0042"', "'0043", "1E5", "12345678901234567890", "", "#REF!"]
    expected = ["007", "NA", "null", "123", "0042", "0043", "1E5", "12345678901234567890", None, None]
    assert column(written, "key") == expected


@pytest.mark.parametrize("written", ["15,634,602", "15.634.602", "15 634 602", "15,634,602.00"])
def test_a_number_format_does_not_change_a_key(column, written):
    assert column([written, "12"], "key") == ["15634602", "12"]


@pytest.mark.parametrize("key", [123, 123.0, "123", Decimal("123.00")])
@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
def test_keys_match_across_file_types(read, key, save):
    file = io.BytesIO()
    getattr(pd.DataFrame({"id": [key], "age": [30]}), save)(file, index=False)
    assert read(file.getvalue(), {"id": "key"}).frame["id"].tolist() == ["123"]


@pytest.mark.parametrize("written", ["1.23E+15", "1,23457E+11", "4e+15"])
def test_keys_in_exponent_form_are_refused(column, written):
    with pytest.raises(Refused, match=r"column 'x' has keys that were rounded"):
        column(["1", written], "key")


@pytest.mark.parametrize("save", ["to_excel", "to_parquet"])
def test_keys_too_long_for_their_stored_type_are_refused(read, save):
    file = io.BytesIO()
    getattr(pd.DataFrame({"id": [12345678901234567.0]}), save)(file, index=False)
    with pytest.raises(Refused, match="rounded"):
        read(file.getvalue(), {"id": "key"})
