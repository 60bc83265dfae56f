import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.retention.suppression import check_suppression, is_named, loosened

NUMBERED = pd.Series([f"{number:08}" for number in range(10_000, 12_000)])
LETTERED = pd.Series([f"ab-{number}" for number in range(100, 900)])
LONG = pd.Series([str(4_000_000_000_000_001 + 10 * number) for number in range(100)])


def keys(*texts):
    return pd.Series(texts, dtype="str")


def test_keys_match_whatever_a_spreadsheet_did_to_them():
    customers = keys("00123", "ab-7", "0450", "45", "12", "77")
    named = keys("123", " AB-7 ", "450.0", "'012", None)
    assert is_named(loosened(customers), named).tolist() == [True, True, True, False, True, False]


@pytest.mark.parametrize(
    ("named", "customers"),
    [
        (keys(), NUMBERED),
        (keys("10001", "10002", None), NUMBERED),
        (keys("00055555"), NUMBERED),  # a former customer
        (keys("10001", *map(str, range(50_000, 51_000))), NUMBERED),  # the whole bank's list
        (keys("AB-101"), LETTERED),
        (LONG[:3], LONG),
    ],
)
def test_a_file_that_can_be_about_these_customers_passes(named, customers):
    assert check_suppression(named, customers, "file.csv") is None


@pytest.mark.parametrize(
    ("named", "customers", "cause"),
    [
        (keys(None, " "), NUMBERED, "is empty"),
        (keys("ann@example.org", "bo@example.org"), NUMBERED, "length or form"),
        (keys("1", "2", "3"), NUMBERED, "length or form"),
        (keys("10101"), LETTERED, "length or form"),
        (keys(*map(str, range(50_000, 50_020))), NUMBERED, "none of its 20 keys"),
        (keys("10001", "10002", "1.00E+04"), NUMBERED, "rounded"),
        (keys("4000000000000010"), LONG, "rounded"),
    ],
)
def test_a_file_that_cannot_is_refused_without_quoting_it(named, customers, cause):
    with pytest.raises(Refused, match=f"file.csv.*{cause}") as refusal:
        check_suppression(named, customers, "file.csv")
    assert not any(key in str(refusal.value) for key in named.dropna() if len(key) > 1)
