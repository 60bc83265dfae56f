"""The faults. Each strikes any column that it applies to, whether or not it can be told there."""

from collections.abc import Callable

import numpy as np
import pandas as pd

Fault = Callable[[pd.DataFrame, np.random.Generator], tuple[pd.DataFrame, list[str]] | None]


def on_a_column(
    suits: Callable[[pd.Series], bool], spoil: Callable[[pd.Series, np.random.Generator], pd.Series]
) -> Fault:
    def fault(batch, rng):
        columns = [column for column in batch if batch[column].nunique() > 1 and suits(batch[column])]
        if not columns:
            return None
        column = str(rng.choice(columns))
        return batch.assign(**{column: spoil(batch[column], rng)}), [column]

    return fault


def is_any(column):
    return True


def is_number(column):
    return column.dtype == float


def is_amount(column):
    return is_number(column) and column.nunique() > 2


def is_category(column):
    return not is_number(column)


def is_flag(column):
    return is_number(column) and column.nunique() == 2


def some(column, share, rng):
    return rng.random(len(column)) < share


def common_label(column, rng):
    shares = column.value_counts(normalize=True)
    return rng.choice(shares.index[shares >= min(0.1, shares.max())])


def renamed(column, rng):
    return column.cat.rename_categories({common_label(column, rng): "renamed"})


def merged(column, rng):
    gone = common_label(column, rng)
    return column.mask(column == gone, column[column != gone].mode()[0])


def dropped(batch, rng):
    column = str(rng.choice(batch.columns))
    return batch.drop(columns=column), [column]


def swapped(batch, rng):
    first = str(rng.choice(batch.columns))
    alike = [c for c in batch if c != first and is_number(batch[c]) == is_number(batch[first])]
    second = str(rng.choice(alike))
    return batch.rename(columns={first: second, second: first}), [first, second]


FAULTS: dict[str, Fault] = {
    "missing column": dropped,
    "times 100": on_a_column(is_amount, lambda column, rng: column * 100),
    "over 1000": on_a_column(is_amount, lambda column, rng: column / 1000),
    "times 12": on_a_column(is_amount, lambda column, rng: column * 12),
    "30% of rows times 1000": on_a_column(is_amount, lambda c, rng: c.mask(some(c, 0.3, rng), c * 1000)),
    "40% empty": on_a_column(is_any, lambda column, rng: column.mask(some(column, 0.4, rng))),
    "all empty": on_a_column(is_any, lambda column, rng: column.mask(some(column, 1, rng))),
    "constant": on_a_column(is_any, lambda column, rng: column.mask(some(column, 1, rng), column.mode()[0])),
    "70% filler": on_a_column(is_amount, lambda c, rng: c.mask(some(c, 0.7, rng), rng.choice([0, -1, 9999]))),
    "all labels recoded": on_a_column(is_category, lambda c, rng: c.cat.rename_categories("code {}".format)),
    "one label renamed": on_a_column(is_category, renamed),
    "one label merged away": on_a_column(is_category, merged),
    "flag recoded": on_a_column(is_flag, lambda column, rng: column + 1),
    "flag flipped": on_a_column(is_flag, lambda column, rng: 1 - column),
    "two columns swapped": swapped,
}
