import numpy as np
import pandas as pd

from churnwatch.settings.columns import ColumnSettings
from churnwatch.studies.material import find_study
from churnwatch.studies.ratios import paper_ratios


def test_ratios_are_found_by_role_and_name_where_their_columns_are_inputs():
    frame = pd.DataFrame(
        {"Saldo": [10, 6, np.nan], "Net income": [5, 0, 2], "is_active": [1, 0, 1], "products": [2, 3, 1]}
    ).assign(years=1.0, age=40.0)
    columns = ColumnSettings(
        numbers=list(frame), balance="Saldo", tenure="years", age="age", excluded={"age": "no"}
    )
    expected = {"ratio:products if active": [2.0, 0, 1], "ratio:balance to income": [2, np.nan, np.nan]}
    pd.testing.assert_frame_equal(
        paper_ratios(frame, columns, find_study("trees").ratios), pd.DataFrame(expected)
    )
