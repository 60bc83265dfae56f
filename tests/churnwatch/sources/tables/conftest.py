from datetime import date

import pandas as pd
import pytest

from churnwatch.dates import date_in_name
from churnwatch.files import file_hash
from churnwatch.reading import blocks
from churnwatch.settings.params import Settings
from churnwatch.sources.tables import typed
from churnwatch.sources.tables.catalogue import Catalogue
from churnwatch.sources.tables.deliveries import Delivery, table_name
from churnwatch.sources.tables.rollup import RollUp

PAYMENTS = {"name": "payments", "customer": "customer", "time": "day", "amount": "amount"}


@pytest.fixture
def inbox(tmp_path):
    """The inbox, in a directory whose name DuckDB would take for a pattern and a partition."""
    path = tmp_path / "amount=7" / "export [1]"
    path.mkdir(parents=True)
    return path


@pytest.fixture
def use_batches(monkeypatch):
    """Return a function that makes every file count as large, and batches small."""

    def use_batches():
        monkeypatch.setattr(typed, "WHOLE_BYTES", dict.fromkeys(typed.WHOLE_BYTES, 0))
        monkeypatch.setattr(typed, "BATCH_ROWS", 300)
        monkeypatch.setattr(blocks, "BLOCK", 10_000)

    return use_batches


@pytest.fixture(params=["small", "large"])
def any_file_size(request, use_batches):
    if request.param == "large":
        use_batches()


@pytest.fixture
def open_rollup(inbox):
    """Return a function that opens the inbox. Its keywords are settings of the payments table."""

    def open_rollup(tables=None, **event_settings):
        deliveries = [
            Delivery(
                name=path.name,
                table=table_name(path.name),
                as_of=date_in_name(path.name),
                sha256=file_hash(path),
            )
            for path in sorted(inbox.iterdir())
        ]
        tables = {"events": [PAYMENTS | event_settings], "since": date(2025, 1, 31), **(tables or {})}
        settings = Settings.model_validate({"tables": tables, "labels": {"horizon_months": 12}})
        return RollUp(Catalogue(inbox, inbox.with_name("cache [1]"), settings), deliveries)

    return open_rollup


@pytest.fixture
def save_delivery(inbox):
    """Return a function that saves a DataFrame as a delivery of payments."""

    def save_delivery(events: pd.DataFrame, as_of, suffix="csv"):
        path = inbox / f"payments_{as_of}.{suffix}"
        if suffix == "parquet":
            events.to_parquet(path, index=False)
        else:
            events.to_csv(path, index=False)

    return save_delivery


@pytest.fixture
def read_totals(open_rollup):
    """Return a function that gives the count and the net amount of events by customer and month number."""

    def read_totals(**event_settings):
        rollup = open_rollup(**event_settings)
        catalogue, table = rollup.catalogue, rollup.tables.events[0]
        assert [catalogue.staged(file, table).refusal for file in rollup.deliveries] == [None] * len(
            rollup.deliveries
        )
        totals = {}
        for month in pd.date_range("2025-01-31", periods=12, freq="ME").date:
            if path := catalogue.totals(catalogue.digest(table, month, rollup.deliveries)):
                for row in pd.read_parquet(path).to_dict("records"):
                    totals[row["@customer"].lstrip("0"), month.month] = (
                        row["events"],
                        round(row["in"] - row["out"], 3),
                    )
        return totals

    return read_totals
