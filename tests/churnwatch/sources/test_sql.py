import traceback
from datetime import date

import pandas as pd
import pyarrow.parquet as pq
import pytest

from churnwatch.errors import Refused
from churnwatch.reading import read_table
from churnwatch.settings.input import InputSettings
from churnwatch.sources import sql
from churnwatch.sources.sql import URL_VARIABLE, save_query
from tests.postgres_server import PASSWORD, postgres_server


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture
def target(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, postgres)
    monkeypatch.setattr(sql, "_BATCH", 100)
    return tmp_path / "extract_2026-03-31.parquet"


def test_rows_are_streamed_to_a_private_file_that_reads_like_any_other(target):
    query = """
        select 12345678901234000 + n as id, 1.234::numeric as rate, n % 2 = 0 as active, 'Köln' as town,
               case when n > 200 then n / 2.0::float end as late, :as_of - n as opened
        from generate_series(1, 250) n order by n
    """
    assert save_query(query, target, date(2026, 3, 31)) == 250
    frame = read_table(target, InputSettings(decimal=","), {"id": "key"}, others=True).frame
    assert frame.iloc[-1].tolist() == ["12345678901234250", 1.234, 1, "Köln", 125, pd.Timestamp("2025-07-24")]
    assert frame["late"].isna().sum() == 200
    assert list(target.parent.iterdir()) == [target]
    assert target.stat().st_mode & 0o077 == 0


def test_a_file_is_never_overwritten(target):
    assert save_query("select 1 as id where false", target) == 0
    with pytest.raises(Refused, match="never overwritten"):
        save_query("select 1 as id", target)
    assert read_table(target, InputSettings()).frame.shape == (0, 1)


@pytest.mark.parametrize(
    ("change", "query", "message"),
    [
        ((PASSWORD, "wrong-marker"), "select 1", "Can't connect"),
        (("://", " "), "select 1", "not a SQLAlchemy URL"),
        (("+psycopg", "+absent"), "select 1", "isn't installed"),
        (("", ""), "select * from absent", "UndefinedTable"),
        (("", ""), "select :other", "uses :other"),
        (("", ""), "select 1 as a, 2 as a", "two columns named 'a'"),
        (
            ("", ""),
            "select (case when n < 250 then '1' else 'marker' || n end)::int from generate_series(1, 300) n",
            "didn't complete",
        ),
    ],
)
def test_a_failure_leaves_no_file_and_tells_no_secret(target, postgres, monkeypatch, change, query, message):
    monkeypatch.setenv(URL_VARIABLE, postgres.replace(*change))
    with pytest.raises(Refused, match=message) as refusal:
        save_query(query, target)
    assert "marker" not in "".join(traceback.format_exception(refusal.value))
    assert refusal.value.__context__ is None
    assert list(target.parent.iterdir()) == []


def test_the_date_can_be_cast(target):
    save_query("select :as_of::date - 1 as day", target, date(2026, 3, 31))
    assert pd.read_parquet(target)["day"].tolist() == ["2026-03-30"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("'infinity'::date", None),
        ("'-infinity'::timestamptz", None),
        ("'2026-03-31 12:00'::timestamp", "2026-03-31 12:00:00"),
        ("interval '2 days 12 hours'", "2.5"),
        ("'at :noon, 5% :a::b :30:00'", "at :noon, 5% :a::b :30:00"),
        (r"'escaped \:noon'", "escaped :noon"),
        (r"E'it\'s :noon' || $tag$ ' :x$tag$", "it's :noon ' :x"),
        ("/* it's :noon */ :as_of -- or :other\n", "2026-03-31"),
    ],
)
def test_save_query_special_value_or_colon_is_saved(target, expression, expected):
    save_query(f'select {expression} as ":value"', target, date(2026, 3, 31))
    assert pq.read_table(target).to_pydict() == {":value": [expected]}
