"""Rows that a program posted, as an extract's rows.

The reader takes a millisecond for each column, however short. Most programs send what needs no reading:
numbers as numbers, days in ISO form and categories as the model spells them. All else goes to the reader.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from churnwatch.dates import DAYS_IN_MONTH
from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.scoring.frames import rows_of
from churnwatch.settings.params import Settings
from churnwatch.sources.placeholders import USUAL
from churnwatch.store.versions import Version

Cell = bool | int | float | str | None
Records = Sequence[Mapping[str, Cell]]

PLAIN_KEY = re.compile(r"[\w-]+", re.ASCII)
PLAIN_DAY = re.compile(r"(19[1-9]|20[0-8])\d-\d\d-\d\d", re.ASCII)  # days further out may stand for "none"
NOT_PLAIN = {*USUAL, np.inf, -np.inf}


def rows_of_records(records: Records, as_of: date, version: Version, settings: Settings) -> pd.DataFrame:
    for number, record in enumerate(records, 1):
        if record.keys() != records[0].keys():
            raise Refused(f"Row {number} has other columns than row 1. Send null for a cell that is empty.")
    cells = {column: [record[column] for record in records] for column in records[0]}
    with suppress(KeyError, ValueError, OverflowError):
        return _plain_rows(cells, len(records), as_of, version)
    frame = pd.DataFrame({column: _as_stored(values) for column, values in cells.items()})
    return rows_of(frame, as_of, version, settings)


def _plain_rows(cells: dict[str, list[Cell]], count: int, as_of: date, version: Version) -> pd.DataFrame:
    columns, spellings = version.spec.columns, version.spec.spellings
    keys = map(_key, cells[columns.key]) if columns.key else map(str, range(1, count + 1))
    rows: dict[str, object] = {KEY: pd.array(list(keys), dtype="str")}
    for column, marks in columns.placeholders.items():
        if not {*marks, *map(str, marks)}.isdisjoint(cells.get(column, ())):
            raise ValueError
    for column in columns.number_inputs:
        values = cells[column]
        rows[column] = _numbers(
            [_months(cell, as_of) for cell in values] if column in columns.dates else values
        )
    for column in columns.category_inputs:
        kind, codes = _categories(tuple(spellings[column]))
        rows[column] = pd.Categorical.from_codes(
            [codes[cell] for cell in cells[column]], dtype=kind, validate=False
        )
    return pd.DataFrame(rows, copy=False)


def _key(cell: Cell) -> str:
    if type(cell) not in (int, str) or not PLAIN_KEY.fullmatch(str(cell)):
        raise ValueError
    return str(cell)


def _months(cell: Cell, as_of: date) -> float | None:
    if cell is None:
        return None
    if not PLAIN_DAY.fullmatch(str(cell)):
        raise ValueError
    return (as_of - date.fromisoformat(str(cell))).days / DAYS_IN_MONTH


def _numbers(cells: Sequence[Cell]) -> np.ndarray:
    if any(isinstance(cell, str) or cell in NOT_PLAIN for cell in cells):
        raise ValueError
    return np.array(cells, float)


@cache
def _categories(known: tuple[str, ...]) -> tuple[pd.CategoricalDtype, dict[Cell, int]]:
    labels = sorted(known)
    return pd.CategoricalDtype(pd.Index(labels, dtype="str")), {
        None: -1,
        **dict(zip(labels, range(len(labels)), strict=True)),
    }


def _as_stored(cells: list[Cell]) -> pd.Series:
    """Numbers stay numbers, so that no `input.decimal` turns 1.234 into thousands."""
    kinds = {type(cell) for cell in cells}
    if float in kinds and str in kinds:
        raise Refused("A column mixes numbers and text. Send each column as one or the other.")
    return pd.Series(cells, dtype=float if float in kinds else object)
