from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from churnwatch.sources.tables.sweeping import sweep

COLUMNS = ["id", "customer", "day", "amount", "kind"]
PAYMENT = ("T1", "7", "2025-01-30", -100.0, "card")
OTHER_PAYMENT = ("T2", "8", "2025-01-10", -5.0, "card")
ID_SCHEMES = [
    "none",
    "unique",
    "partly_blank",
    "per_day",
    "per_month",
    "per_file",
    "per_customer",
    "two_legs",
]


def generate_events(random, row_count=900):
    """Generate four months of events with few distinct amounts, so that many are equal."""
    events = pd.DataFrame(
        {
            "customer": random.integers(1, 12, row_count),
            "day": pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 120, row_count), "D"),
            "amount": random.choice([-20.0, -35.5, 0.125, 410.0], row_count),
            "kind": random.choice(["card", "cash"], row_count),
        }
    )
    return events.sort_values("day", ignore_index=True)


def assign_ids(events, scheme):
    counters = {
        "per_day": events["day"],
        "per_month": events["day"].dt.month,
        "per_customer": events["customer"],
    }
    ids = events.groupby(counters[scheme]).cumcount() if scheme in counters else events.index.to_series()
    events = events.assign(id=(ids + 1).astype("Int64").mask((scheme == "partly_blank") & (ids % 3 == 0)))
    if scheme == "two_legs":
        credits = events.assign(customer=events["customer"] + 1, amount=-events["amount"])
        return pd.concat([events, credits], ignore_index=True)
    return events


def compute_totals(events):
    groups = events.groupby([events["customer"].astype(str), events["day"].dt.month])["amount"]
    return {key: (len(amounts), round(amounts.sum(), 3)) for key, amounts in groups}


@pytest.mark.parametrize("scheme", ID_SCHEMES)
@pytest.mark.parametrize("seed", range(3))
def test_rollup_any_split_format_and_size_equals_pandas(
    save_delivery, read_totals, use_batches, scheme, seed
):
    random = np.random.default_rng([seed, ID_SCHEMES.index(scheme)])
    events = assign_ids(generate_events(random), scheme)
    cuts = sorted(
        random.choice(pd.date_range("2025-01-05", "2025-04-25"), random.integers(1, 4), replace=False)
    )
    for previous, last in pairwise(pd.DatetimeIndex(["2024-12-31", *cuts, "2025-04-30"])):
        first = previous + pd.Timedelta(days=1 - random.choice([0, 3, 40, 999]))
        delivery = events[events["day"].between(first, last)].sample(frac=1, random_state=seed)
        if scheme == "per_file":
            delivery = delivery.assign(id=pd.array(range(1, len(delivery) + 1)))
        if (suffix := random.choice(["csv", "parquet"])) == "csv":
            padded = {key: delivery[key].astype("str").str.zfill(8) for key in ("id", "customer")}
            delivery = delivery.assign(**padded)
        save_delivery(delivery, last.date(), suffix)
    if seed % 2:
        use_batches()
    assert read_totals(id=None if scheme == "none" else "id", kind=["kind"]) == compute_totals(events)


@pytest.mark.parametrize("seed", range(3))
def test_rollup_random_restatements_equals_pandas(save_delivery, read_totals, seed):
    random = np.random.default_rng(seed)
    events = assign_ids(generate_events(random), "unique")
    deliveries = [events[events["day"].dt.month == 1]]
    for month in (2, 3, 4):
        restated = pd.concat(deliveries).drop_duplicates("id", keep="last").sample(20, random_state=seed)
        restated["amount"] += random.choice([0, 1.5], len(restated))
        restated["day"] += pd.to_timedelta(random.choice([0, 2, 30], len(restated)), "D")
        deliveries.append(pd.concat([restated, events[events["day"].dt.month == month]]))
    for month, delivery in enumerate(deliveries, 1):
        save_delivery(delivery, date(2025, month, 28), ["csv", "parquet"][month % 2])
    expected = compute_totals(pd.concat(deliveries).drop_duplicates("id", keep="last"))
    assert read_totals(id="id", kind=["kind"]) == expected


@pytest.mark.parametrize(
    ("deliveries", "expected"),
    [
        pytest.param([[PAYMENT, PAYMENT]], {1: (1, -100)}, id="exact repeat in one file"),
        pytest.param([[PAYMENT, ("T1", "7", "2025-01-30", -1, "card")]], {1: (2, -101)}, id="fee line"),
        pytest.param([[PAYMENT], [("T1", "7", "2025-01-30", -1, "fee")]], {1: (2, -101)}, id="late fee"),
        pytest.param(
            [[PAYMENT, ("T2", "8", "2025-01-10", -1, "card")], [("T1", "7", "2025-02-01", -1, "card")]],
            {1: (1, -100), 2: (1, -1)},
            id="late line where ids have several",
        ),
        pytest.param([[PAYMENT], [("T3", *PAYMENT[1:])]], {1: (2, -200)}, id="equal late posting"),
        pytest.param([[PAYMENT], [("T1", "8", "2025-01-30", 100, "card")]], {1: (1, -100)}, id="late leg"),
        pytest.param([[(None, *PAYMENT[1:])] * 2] * 2, {1: (2, -200)}, id="blank ids"),
        pytest.param([[("0", *PAYMENT[1:]), ("N/A", *PAYMENT[1:])] * 2], {1: (4, -400)}, id="sentinel ids"),
        pytest.param([[(None, *PAYMENT[1:])], [PAYMENT]], {1: (1, -100)}, id="id assigned later"),
        pytest.param([[PAYMENT], [("T1", "7", "2025-01-30", -90, "card")]], {1: (1, -90)}, id="amount"),
        pytest.param([[PAYMENT], [("T1", "7", "2025-01-30", -100, "cash")]], {1: (1, -100)}, id="kind"),
        pytest.param([[PAYMENT], [("T1", "7", "2025-03-02", -90, "card")]], {3: (1, -90)}, id="month"),
        pytest.param(
            [[PAYMENT], [("T1", "7", "2025-02-02", -100, "card")], [PAYMENT, OTHER_PAYMENT]],
            {1: (1, -100)},
            id="moved back",
        ),
        pytest.param(
            [[(day, "7", f"2025-0{month}-1{day}", -month, "card") for day in (1, 2, 3)] for month in (1, 2)],
            {1: (3, -3), 2: (3, -6)},
            id="one customer's ids restart",
        ),
    ],
)
def test_merge_shared_id_counts_each_event_once(save_delivery, read_totals, deliveries, expected):
    for month, rows in enumerate(deliveries, 3):
        rows = rows if month > 3 else [*rows, OTHER_PAYMENT]
        save_delivery(pd.DataFrame(rows, columns=COLUMNS), date(2025, month, 28))
    totals = read_totals(id="id", kind=["kind"])
    assert {month: total for (customer, month), total in totals.items() if customer == "7"} == expected


def test_merge_renumbered_overlap_counts_once(save_delivery, read_totals):
    events = assign_ids(generate_events(np.random.default_rng(0)), "unique")
    save_delivery(events[events["day"] <= "2025-02-28"], "2025-02-28")
    save_delivery(events.assign(id=events["id"] + 5000)[events["day"] > "2025-02-18"], "2025-04-30")
    assert read_totals(id="id", kind=["kind"]) == compute_totals(events)


def test_merge_changed_id_setting_reuses_no_result(save_delivery, read_totals):
    save_delivery(pd.DataFrame([PAYMENT], columns=COLUMNS), "2025-01-31")
    save_delivery(pd.DataFrame([("T1", "7", "2025-01-30", -90, "card")], columns=COLUMNS), "2025-02-28")
    assert read_totals(id="id") == {("7", 1): (1, -90)}
    assert read_totals() == {("7", 1): (2, -190)}


def test_merge_moved_event_changes_no_earlier_month_end(save_delivery, open_rollup):
    events = assign_ids(generate_events(np.random.default_rng(0)), "unique")
    early = events[events["day"] <= "2025-02-28"]
    save_delivery(early, "2025-02-28")
    expected = open_rollup(id="id").rows(date(2025, 2, 28))
    moved = early[-5:].assign(day=pd.Timestamp("2025-03-03"))
    save_delivery(pd.concat([moved, events[len(early) :]]), "2025-04-30")
    rollup = open_rollup(id="id")
    sweep(rollup)
    assert rollup.rows(date(2025, 2, 28)).equals(expected)
    assert rollup.rows(date(2025, 4, 30))["event:count:12:payments"].sum() == len(events)
