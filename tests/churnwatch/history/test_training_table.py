from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.features.spec import FeatureSpec
from churnwatch.history.history import History, InMemory
from churnwatch.history.training_table import build_table, sampling_share, training_rows, window
from churnwatch.keys import DATE, HASH, KEY, LABEL
from churnwatch.macro.releases import combine
from churnwatch.settings.history import HistorySettings, LabelSettings
from churnwatch.settings.params import Settings

DAYS = [date(2025, 1, 31), date(2025, 2, 28), date(2025, 3, 31)]
SPEC = FeatureSpec.of(Settings(columns={"key": "id", "numbers": ["balance"]}))


def build_history(*row_counts):
    rows = pd.DataFrame({KEY: np.arange(2000).astype(str), "balance": 1.0, LABEL: [0.0, 1.0] * 1000})
    extracts = {day: InMemory(rows[:count]) for day, count in zip(DAYS, row_counts, strict=True)}
    return History(extracts, combine([]), LabelSettings())


def build_training_table(**changes):
    history, settings = build_history(2000, 2000, 2000), HistorySettings(**changes)
    share, ages = sampling_share(history, settings), window(history, settings.extracts)
    months = {age: history.labelled_rows(day, SPEC, share) for day, age in ages.items()}
    return build_table(months, SPEC, settings)[0]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"half_life": 1}, [0.25, 0.5, 1]),
        ({"half_life": None}, [1, 1, 1]),
        ({"extracts": 2}, [0.5**0.5, 1]),
    ],
)
def test_training_rows_window_and_weights_follow_settings(settings, expected):
    table = build_training_table(**settings)
    weights = pd.Series(training_rows(table, SPEC).weight).groupby(table[DATE]).mean()
    assert (weights / weights.iloc[-1]).tolist() == pytest.approx(expected)


def test_window_small_newest_extract_keeps_large_one():
    assert list(window(build_history(2000, 2000, 100), 1)) == [DAYS[2], DAYS[1]]


def test_build_table_max_rows_samples_whole_customers():
    table = build_training_table(max_rows=1500)
    assert len(table) == pytest.approx(1500, rel=0.1)
    assert set(table[HASH].value_counts()) == {3}
