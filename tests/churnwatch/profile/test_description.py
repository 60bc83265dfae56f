import numpy as np
import pandas as pd
import pytest

from churnwatch.keys import LABEL, WEIGHT
from churnwatch.profile.description import describe
from churnwatch.settings.columns import ColumnSettings


def test_columns_are_ranked_and_no_segment_rests_on_a_protected_one():
    row = np.arange(400)
    rows = pd.DataFrame({"same": 1.0, "none": np.nan, "flag": row % 2.0, LABEL: row % 2.0, WEIGHT: 1.0})
    roles = ColumnSettings(numbers=["same", "none", "flag"])
    profile = describe(rows, roles)
    assert [(column.name, column.missing) for column in profile.columns] == [
        ("flag", 0),
        ("same", 0),
        ("none", 400),
    ]
    assert profile.correlations.loc[LABEL, "flag"] == pytest.approx(1)
    assert [segment.label for segment in profile.segments] == ["flag is 1"]
    assert describe(rows, roles, ["flag"]).segments == []
