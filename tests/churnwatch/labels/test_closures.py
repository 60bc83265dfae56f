from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.labels.closures import Closures
from churnwatch.settings.history import LabelSettings

AS_OF = date(2026, 2, 28)


def closures(*rows, until=date(2026, 8, 31)):
    table = pd.DataFrame(rows, columns=[KEY, "closed_on", "reason"])
    return Closures(table.assign(closed_on=pd.to_datetime(table["closed_on"], format="ISO8601")), until)


@pytest.mark.parametrize(
    ("closed_on", "reason", "label"),
    [
        ("2026-02-28 17:00", None, np.nan),
        ("2026-03-01", None, 1),
        ("2026-08-31 23:00", "moved", 1),
        ("2026-09-01", "moved", 0),
        ("2026-04-01", "Closed_By_Bank", 0),
    ],
)
def test_only_a_closure_of_choice_within_the_horizon_is_churn(closed_on, reason, label):
    labels = closures(("7", closed_on, reason)).churned(
        pd.Series(["007", "vanished"]), AS_OF, LabelSettings()
    )
    np.testing.assert_array_equal(labels, [label, 0])


def test_an_extract_is_pending_until_its_whole_horizon_is_covered():
    assert closures().covers(AS_OF, LabelSettings())
    assert not closures(until=date(2026, 8, 30)).covers(AS_OF, LabelSettings())


def test_closures_of_other_keys_are_not_read_as_everyone_staying():
    strangers = closures(*[(f"A{n}", "2026-03-05", None) for n in range(30)])
    with pytest.raises(Refused, match="same key"):
        strangers.churned(pd.Series(map(str, range(1000))), AS_OF, LabelSettings())


@pytest.mark.parametrize(
    ("not_churn", "expected"),
    [([], [1, 1, 1]), (["Moved abroad"], [0, 1, 1]), (["deceased"], [1, 0, 1]), ([7], [1, 1, 0])],
)
def test_churned_not_churn_setting_excuses_its_reasons(not_churn, expected):
    keys, reasons = pd.Series(["1", "2", "3"]), ["MOVED_ABROAD", "verstorben", "7"]
    table = pd.DataFrame({KEY: keys, "closed_on": pd.Timestamp("2026-02-10"), "reason": reasons})
    churned = Closures(table, date(2026, 12, 31)).churned(
        keys, date(2026, 1, 31), LabelSettings(not_churn=not_churn)
    )
    assert churned.tolist() == expected
