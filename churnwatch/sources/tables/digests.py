"""One month of one event table, totalled for each customer. Days are the bits of a number, the 1st lowest."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from churnwatch.files import atomically
from churnwatch.keys import KEY
from churnwatch.reading import fold
from churnwatch.settings.tables import EventTable
from churnwatch.sources.tables import engine
from churnwatch.sources.tables.staging import AMOUNT_DECIMALS, Piece

WHO = "@who"  # a hash of the key, since numbers are matched several times faster than text


class Reach(BaseModel):
    """Whom a month's events belong to."""

    active_customers: int = 0
    unmatched_events: int = 0


def who(key: str) -> str:
    return f"hash({engine.comparable(key)})"


def day_columns(table: EventTable) -> list[str]:
    return ["days", "in_days", *(f"days:{number}" for number in range(len(table.followed)))]


def sum_columns(table: EventTable) -> list[str]:
    return ["events", "in", "out", *(f"sum:{number}" for number in range(len(table.followed)))]


def write_digest(piece: Piece, table: EventTable, holdings: Path | None, folder: Path, target: Path) -> None:
    """Totals are taken for each account first, which leaves far fewer rows to join."""
    own = f"NOT {is_kind(table.by_bank, piece)}"
    followed = [is_kind([kind], piece) for kind in table.followed]
    days = [own, f"{own} AND cents > 0", *followed]
    sums = [
        f"if({own}, 100, 0)::DOUBLE",
        f"if({own} AND cents > 0, cents, 0)",
        f"if({own} AND cents < 0, -cents, 0)",
        *(f"if({kind} AND cents IS NOT NULL, abs(cents), 0)" for kind in followed),
    ]
    first, again = [], []
    for name, happens in zip(day_columns(table), days, strict=True):
        first.append(f'bit_or(if({happens}, bit, 0)) AS "{name}"')
        again.append(f'bit_or("{name}") AS "{name}"')
    for name, hundredths in zip(sum_columns(table), sums, strict=True):
        first.append(f'sum({hundredths}) AS "{name}"')
        again.append(f'(sum("{name}") / 100)::FLOAT AS "{name}"')
    # Whole cents add up to the same sum in any order. Fractions of a cent are kept.
    cents = f"round({signed(table, piece)} * 100, {AMOUNT_DECIMALS - 2})"
    by_holder = f"""
        SELECT holder, count(*) AS all_events, {", ".join(first)}
        FROM (
            SELECT holder, kind, 1 << (day(day) - 1)::INTEGER AS bit, {cents} AS cents
            FROM {engine.parquet(piece.files(folder))}
        ) GROUP BY holder
    """
    key = engine.name(KEY)
    with atomically(target) as draft, engine.connect(folder) as database:
        draft.mkdir()
        database.execute(f"""
            COPY (
                SELECT {who(key)} AS "{WHO}", min({key}) AS {key}, sum(all_events)::BIGINT AS all_events,
                    {", ".join(again)}
                FROM ({with_customer(by_holder, table, holdings)}) GROUP BY 1
            ) TO {engine.text(draft / "totals.parquet")} ({engine.PARQUET})
        """)
        [(active, unmatched)] = database.execute(f"""
            SELECT count({key}) FILTER (events > 0), coalesce(sum(all_events) FILTER ({key} IS NULL), 0)
            FROM {engine.parquet([draft / "totals.parquet"])}
        """).fetchall()
        reach = Reach(active_customers=active, unmatched_events=unmatched)
        (draft / "reach.json").write_text(reach.model_dump_json(), encoding="utf-8")


def with_customer(rows: str, table: EventTable, holdings: Path | None) -> str:
    """The rows of a query with their customer's key: once for each holder of a joint account."""
    key = engine.name(KEY)
    if not (table.account and holdings):
        return f"SELECT *, holder::VARCHAR AS {key} FROM ({rows})"
    return f"""
        SELECT listed.*, held.{key} FROM ({rows}) AS listed LEFT JOIN {engine.parquet([holdings])} AS held
        ON {engine.comparable("listed.holder")} = {engine.comparable("held.account")}
    """


def signed(table: EventTable, piece: Piece) -> str:
    return f"if({is_kind(table.outgoing, piece)}, -abs(amount), amount)"


def is_kind(kinds: Iterable[str], piece: Piece) -> str:
    """A condition that holds for these kinds, however the piece spells them."""
    wanted = set(map(fold, kinds))
    spelled = [kind for kind in sorted({count.kind for count in piece.counts}) if fold(kind) in wanted]
    return f"kind IN ({', '.join(map(engine.text, spelled))})" if spelled else "false"
