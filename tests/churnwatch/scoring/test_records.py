from datetime import date
from types import SimpleNamespace
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from churnwatch.errors import Refused
from churnwatch.features.spec import FeatureSpec
from churnwatch.keys import KEY
from churnwatch.scoring.records import rows_of_records
from churnwatch.settings.params import Settings
from churnwatch.sources.extracts import with_spellings

COLUMNS = {"key": "id", "numbers": ["balance"], "categories": ["region"], "dates": ["joined"]}
SETTINGS = Settings(
    columns=COLUMNS | {"placeholders": {"joined": [date(1970, 1, 1)]}}, input={"decimal": ","}
)
SPELLINGS = {"region": ["South", "North"]}
VERSION = SimpleNamespace(
    name="v1", spec=FeatureSpec.of(SETTINGS).model_copy(update={"spellings": SPELLINGS})
)
ROW = {"id": "007", "balance": 1.234, "region": "North", "joined": "2020-02-29"}


def read(*records):
    rows = with_spellings(rows_of_records(records, date(2026, 1, 31), VERSION, SETTINGS), SPELLINGS)
    return rows[[KEY, "balance", "region", "joined"]].astype({"region": "str"})


plain = st.fixed_dictionaries(
    {
        "id": st.integers(0, 10**20) | st.from_regex(r"[A-Za-z0-9_-]{1,8}", fullmatch=True),
        "balance": st.none()
        | st.integers(-(10**9), 10**9)
        | st.floats()
        | st.sampled_from([-999, -9999, 999999]),
        "region": st.sampled_from(["North", "South", None]),
        "joined": st.none()
        | st.dates(date(1900, 1, 1), date(2099, 12, 31)).map(str)
        | st.sampled_from(["1900-01-01", "1970-01-01"]),
    }
)


@settings(max_examples=60)
@given(st.lists(plain, min_size=1, max_size=3))
def test_the_quick_way_gives_what_the_reader_gives(records):
    def outcome():
        try:
            return read(*records)
        except Refused as refusal:
            return pd.DataFrame([str(refusal)])

    with patch("churnwatch.scoring.records._plain_rows", side_effect=ValueError):
        expected = outcome()
    pd.testing.assert_frame_equal(outcome(), expected)


def test_plain_rows_do_not_go_to_the_reader():
    with patch("churnwatch.scoring.records.rows_of", side_effect=AssertionError):
        assert read(ROW)["balance"].item() == 1.234


@pytest.mark.parametrize("written", [{"region": "NORTH "}, {"balance": "1,234"}, {"joined": "29.02.2020"}])
def test_cells_may_be_written_as_in_a_file(written):
    pd.testing.assert_frame_equal(read(ROW | written), read(ROW))


def test_a_row_that_lacks_a_column_is_not_taken_to_have_it_empty():
    with pytest.raises(Refused, match="Row 2 has other columns"):
        read(ROW, {"id": "8"})
