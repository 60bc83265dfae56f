import inspect
import sys

import pandas as pd
import pytest

from churnwatch.sources.tables import catalogue
from churnwatch.sources.tables.sweeping import sweep

TABLES = {"accounts": {"name": "accounts", "account": "account", "customer": "customer"}}
DAYS = pd.date_range("2025-01-01", "2025-05-31").date


@pytest.fixture
def daily_accounts(inbox):
    for number, day in enumerate(DAYS, 1):
        (inbox / f"accounts_{day}.csv").write_text(f"account,customer\n{number},7\n")


@pytest.mark.usefixtures("daily_accounts")
def test_holdings_more_files_than_stack_frames_are_accumulated(open_rollup):
    rollup = open_rollup(TABLES)
    rollup.catalogue.holdings(rollup.deliveries[:1])
    recursion_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack()) + len(DAYS) - 1)
    try:
        path = rollup.catalogue.holdings(rollup.deliveries)
    finally:
        sys.setrecursionlimit(recursion_limit)
    assert len(pd.read_parquet(path)) == len(DAYS)


@pytest.mark.usefixtures("daily_accounts")
def test_holdings_daily_files_are_read_once_and_cached_monthly(open_rollup, save_delivery, monkeypatch):
    save_delivery(pd.DataFrame({"customer": "7", "day": DAYS, "amount": 1}), DAYS[-1])
    paths_read = []
    read_accounts = catalogue.read_accounts
    monkeypatch.setattr(
        catalogue, "read_accounts", lambda path, *rest: paths_read.append(path) or read_accounts(path, *rest)
    )
    rollup = open_rollup(TABLES)
    for as_of in DAYS[-3:]:
        rollup.catalogue.holdings([file for file in rollup.deliveries if file.as_of <= as_of])
    sweep(rollup)
    rollup.build(rollup.dates)
    assert len(paths_read) == len(DAYS)
    assert len(list(rollup.catalogue.folder.glob("accumulated/*"))) == 5
    assert len(list(rollup.catalogue.folder.glob("accounts/*"))) == 4
