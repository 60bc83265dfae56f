from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.retention.call_list import build_call_list
from churnwatch.retention.plan import plan_calls
from churnwatch.settings.retention import RetentionSettings


@pytest.fixture
def awkward_list():
    """Makes a call list whose keys, headers and text would all trouble a spreadsheet."""

    def make(capacity=6, carry=("=note", "rank", "owed")):
        settings = RetentionSettings(capacity=capacity, control_share=0, carry=carry)
        extract = pd.DataFrame(
            {
                "key": ["007", "=1+1", "3", "4", "5", "12345678901234567890"],
                "=note": pd.Categorical(["+44 20", "-x", "@a", " =b", "<r><t>&</r>", None]),
                "rank": "http://example.org",
                "owed": [-12.5, np.nan, 3.0, 4.0, 5.0, 6.0],
            }
        )
        risks, values = np.linspace(0.6, 0.1, 6), np.full(6, 1000.0)
        plan = plan_calls(
            extract["key"], risks, values, settings, as_of=date(2026, 3, 31), horizon=6, salt=""
        )
        listed = plan.listed
        reasons = pd.DataFrame({"reason_1": "-2 products", "action": "Call"}, index=range(len(listed)))
        return build_call_list(plan, reasons, extract.iloc[listed.index], settings)

    return make
