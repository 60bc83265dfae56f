"""100 million simulated transactions of 500,000 customers, over 24 months and then a 25th."""

import sys
import time
from dataclasses import replace
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks.speed.timing import timed
from churnwatch.files import remove
from churnwatch.sources.month_ends import open_rollup
from churnwatch.workspace import Workspace

CUSTOMERS, MONTHS, ROWS = 500_000, 24, 100_000_000
ENDS = pd.date_range("2023-01-31", periods=MONTHS + 1, freq="ME").date
OURS = Path(sys.executable).with_name("churnwatch")

# In a fifth of the seats, the customer fades and goes silent in a month of their own, and a new one joins.
MONTH = """
    WITH drawn AS (
        SELECT i, hash(i, {month}) % {customers} AS seat, hash(i, {month}, 1) AS luck,
            (hash(seat) % 125)::INTEGER - {month} AS months_left
        FROM range({rows}) AS numbers(i)
    )
    SELECT (seat + if(months_left < 0, 2, 1) * 1000000)::BIGINT AS customer_id,
        DATE '{end}' - (i * {days} // {rows})::INTEGER AS booked_on,
        if(luck % 8 = 0, 20, -1) * (1 + luck // 8 % 20000) / 100 AS amount,
        ['salary', 'card', 'card', 'card', 'card', 'transfer', 'transfer', 'cash']
            [1 + (luck % 8)::INTEGER] AS type
    FROM drawn WHERE months_left NOT BETWEEN 0 AND 7 OR luck // 2 % 100 > 16 - 2 * months_left
"""
BARE = """
    COPY (
        SELECT customer_id, date_trunc('month', booked_on), count(*), sum(amount), max(booked_on)
        FROM '{folder}/tables/*.parquet' GROUP BY ALL
    ) TO '{folder}/bare.parquet'
"""


def write_month(month, folder):
    end = ENDS[month]
    query = MONTH.format(
        month=month, customers=CUSTOMERS, rows=int(1.006 * ROWS / MONTHS), end=end, days=end.day
    )
    duckdb.sql(query).write_parquet(str(folder / f"transactions_{end}_simulated.parquet"))


def build_seconds(workspace, *, afresh=True):
    rollup = open_rollup(workspace)
    if afresh:
        remove(workspace.cache / "timed")
    rollup = replace(rollup, catalogue=replace(rollup.catalogue, cache=workspace.cache / "timed"))
    start = time.perf_counter()
    rollup.build(rollup.dates)
    return time.perf_counter() - start


def measure_scale(folder):
    (folder / "tables").mkdir()
    for month in range(MONTHS):
        write_month(month, folder / "tables")
    print("Rows:", duckdb.sql(f"SELECT count(*) FROM '{folder}/tables/*.parquet'").fetchall()[0][0])
    start = time.perf_counter()
    duckdb.connect().execute(BARE.format(folder=folder))
    print(f"Bare roll-up: {time.perf_counter() - start:.1f} s", flush=True)
    print("init:", timed(folder, OURS, "init", "bank", "--data", "tables"), flush=True)
    print("run:", timed(folder / "bank", OURS, "run"), flush=True)
    workspace = Workspace.open(folder / "bank")
    print(f"Features of {MONTHS} months: {build_seconds(workspace):.1f} s", flush=True)
    write_month(MONTHS, workspace.inbox)
    print(f"Features of one more month: {build_seconds(workspace, afresh=False):.1f} s")
