import numpy as np
import pandas as pd

from churnwatch.profile.dormancy import dormant_groups
from churnwatch.profile.groups import Outcomes
from churnwatch.settings.columns import ColumnSettings


def test_each_sign_and_all_together():
    row = np.arange(100)
    frame = pd.DataFrame(
        {
            "Saldo": np.where(row < 50, 0, 9.0),
            "Months_Inactive": np.where(row < 40, 4, 1.0),
            "days_since_activity": 0.0,
            "Active": pd.Categorical(np.where(row < 25, "No", "Yes")),
        }
    )
    columns = ColumnSettings(numbers=list(frame)[:3], categories=["Active"], balance="Saldo")
    groups = dormant_groups(frame, columns, Outcomes((row < 20).astype(float), np.ones(100)))
    assert {group.label: group.churn for group in groups} == {
        "Saldo is 0": 0.4,
        "Months_Inactive is 3 or more": 0.5,
        "Active is no": 0.8,
        "All of these": 0.8,
    }
