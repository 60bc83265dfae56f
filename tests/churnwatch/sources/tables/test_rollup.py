from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from churnwatch.files import file_hash
from churnwatch.keys import KEY
from churnwatch.settings.params import Settings
from churnwatch.sources.tables.catalogue import Catalogue
from churnwatch.sources.tables.deliveries import Delivery
from churnwatch.sources.tables.rollup import RollUp
from churnwatch.sources.tables.sweeping import sweep

ENDS = [day.date() for day in pd.date_range("2025-01-31", periods=5, freq="ME")]
PAYMENTS = {"name": "payments", "customer": "who", "time": "day", "amount": "amount", "kind": ["kind"]}
FEW = settings(max_examples=8, phases=[Phase.generate])


def log(seed=0, rows=9000):
    """Amounts are few, so many payments have a twin on their day."""
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 151, rows), "D")
    columns = {
        "who": random.integers(1, 60, rows).astype(str),
        "amount": random.choice([-20.0, -35.5], rows),
        "kind": random.choice(["card", "cash"], rows),
    }
    return pd.DataFrame({"day": days, **columns}).sort_values("day", ignore_index=True)


def between(events, first, last):
    return events[events["day"].between(pd.Timestamp(first), pd.Timestamp(last))]


def rolled_up(folder, deliveries, table=(), partition_rows=500_000, **tables):
    """`deliveries` has the events that came on each date."""
    files = []
    for day, events in deliveries.items():
        events.to_parquet(path := folder / f"payments_{day}.parquet", index=False)
        files.append(Delivery(name=path.name, table="payments", as_of=day, sha256=file_hash(path)))
    events = [PAYMENTS | {"followed": ["card"]} | dict(table)]
    written = {"tables": {"events": events, "since": ENDS[0], **tables}, "labels": {"horizon_months": 2}}
    chosen = Settings.model_validate(written | {"compute": {"partition_rows": partition_rows}})
    return RollUp(Catalogue(folder, folder / "cache", chosen), files)


@FEW
@given(seed=st.integers(1, 99), month=st.sampled_from(ENDS[1:-1]))
def test_no_event_after_a_date_changes_its_features(tmp_path_factory, seed, month):
    events, others = log(), log(seed).assign(amount=lambda rows: rows["amount"] * seed)
    changed = pd.concat([between(events, ENDS[0].replace(day=1), month), others[others["day"] > str(month)]])
    first, second = (
        rolled_up(tmp_path_factory.mktemp("log"), {ENDS[-1]: rows}) for rows in (events, changed)
    )
    assert first.rows(month).equals(second.rows(month))


@FEW
@given(
    cuts=st.sets(st.dates(date(2025, 1, 5), date(2025, 5, 25)), max_size=4),
    overlaps=st.lists(st.sampled_from([0, 3, 40, 999]), min_size=5, max_size=5),
)
def test_any_way_of_cutting_the_log_gives_the_same_features(tmp_path_factory, cuts, overlaps):
    events, ends = log(), [date(2024, 12, 31), *sorted(cuts), ENDS[-1]]
    deliveries = {
        last: between(events, pd.Timestamp(before) + pd.Timedelta(days=1 - overlap), last).sample(
            frac=1, random_state=0
        )
        for (before, last), overlap in zip(pairwise(ends), overlaps, strict=False)
    }
    whole, cut = (
        rolled_up(tmp_path_factory.mktemp("log"), each) for each in ({ENDS[-1]: events}, deliveries)
    )
    assert all(whole.rows(end).equals(cut.rows(end)) for end in ENDS[2::2])


def test_equal_payments_on_one_day_both_count_in_any_number_of_partitions(tmp_path):
    events = log()
    rollup = rolled_up(tmp_path, {ENDS[-1]: events}, partition_rows=100)
    counted = rollup.rows(ENDS[-1]).set_index(KEY)["event:count:1:payments"]
    assert events.duplicated().any() and len(rollup.month_end(ENDS[-1]).parts) > 1
    assert counted.to_dict() == between(events, "2025-05-01", ENDS[-1])["who"].value_counts().to_dict()


def test_a_late_posting_changes_no_month_end_that_was_reached(tmp_path):
    events = log()
    on_time = {ENDS[3]: between(events, "2025-01-01", ENDS[3])}
    before = rolled_up(tmp_path, on_time).rows(ENDS[3])
    late = pd.concat(
        [between(events, "2025-05-01", ENDS[4]), events[:1].assign(day=pd.Timestamp(ENDS[3]), amount=-7)]
    )
    after = rolled_up(tmp_path, on_time | {ENDS[4]: late})
    assert after.rows(ENDS[3]).equals(before)
    assert after.rows(ENDS[4])["event:count:12:payments"].sum() == len(events) + 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda rows: rows[~rows["day"].dt.day.between(8, 14)],
            "next to no events from 2025-05-08 to 2025-05-14",
        ),
        (lambda rows: rows[rows["kind"] != "card"], "0 events of the kind 'card'"),
        (lambda rows: rows.assign(amount=rows["amount"] * 100), "another unit, such as cents"),
        (lambda rows: rows.assign(who=rows["who"].mask(rows.index % 2 == 0)), "who is blank"),
    ],
)
def test_a_damaged_month_is_broken_and_its_labels_wait(tmp_path, damage, cause):
    events = log()
    earlier, may = between(events, "2025-01-01", ENDS[3]), between(events, "2025-05-01", ENDS[4])
    rollup = rolled_up(tmp_path, {ENDS[3]: earlier, ENDS[4]: damage(may)})
    assert rollup.faults(ENDS[3]) == [] and cause in rollup.faults(ENDS[4])[0]
    leaving, labels = rollup.leaving(ENDS[4]), rollup.catalogue.settings.labels
    assert leaving.covers(ENDS[1], labels) and not leaving.covers(ENDS[2], labels)


def test_what_the_bank_posts_ends_no_silence_and_the_silent_can_come_back(tmp_path):
    events = log()
    events.loc[(events["who"] == "7") & events["day"].between("2025-03-01", "2025-04-30"), "kind"] = "fee"
    rollup = rolled_up(tmp_path, {ENDS[-1]: events}, {"by_bank": ["fee"]})
    leaving, labels = rollup.leaving(ENDS[-1]), rollup.catalogue.settings.labels
    assert leaving.churned(pd.Series(["7", "8"]), ENDS[1], labels).tolist() == [1, 0]
    assert ["7" in set(rollup.rows(end)[KEY]) for end in ENDS[2:]] == [True, False, True]


def test_a_feature_in_sql_sees_nothing_after_its_date(tmp_path):
    query = "select customer, as_of() - max(day) from payments group by customer"
    rows = rolled_up(tmp_path, {ENDS[-1]: log()}, features={"days_quiet": query}).rows(ENDS[2])
    assert rows["days_quiet"].tolist() == rows["event:silence:12"].tolist()


def test_a_removed_delivery_leaves_the_cache_and_the_rest_is_not_made_again(tmp_path):
    events = log()
    wrong = rolled_up(tmp_path, {ENDS[-1]: events.assign(who=events["who"].replace("7", "mistake"))})
    wrong.build(wrong.dates)
    right = rolled_up(tmp_path, {ENDS[-1]: events})
    right.build(right.dates)
    sweep(right)
    assert not any(right.steps(right.dates))
    assert not any(
        "mistake" in pd.read_parquet(path).to_csv() for path in tmp_path.glob("cache/**/*.parquet")
    )
