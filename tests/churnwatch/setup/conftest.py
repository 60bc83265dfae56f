from datetime import date

import pandas as pd
import pytest

from churnwatch.setup.hints import Hints
from churnwatch.setup.inbox_names import inbox_names
from churnwatch.setup.questions import until_settled
from monitoring.bank_data import survey


@pytest.fixture
def surveyed(tmp_path):
    """What `init` finds in a frame, a file or a folder. `pairs` are as for --set."""

    def of(data, *pairs, **columns):
        if isinstance(data, pd.DataFrame):
            data.to_csv(tmp_path / "bank.csv", index=False)
            data = tmp_path / "bank.csv"
        names = inbox_names(data, date(2026, 1, 31))
        return until_settled(lambda hints: survey(names, hints, tmp_path), Hints.typed(pairs, **columns))

    return of


@pytest.fixture
def roles(surveyed):
    return lambda data, *pairs, **columns: surveyed(data, *pairs, **columns).settings.columns
