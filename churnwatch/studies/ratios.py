"""A paper's ratio features, found in any schema by a column's role or the words in its name."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from churnwatch.features.ratios import ratios
from churnwatch.settings.columns import ColumnSettings
from churnwatch.vocabulary import named


@dataclass(frozen=True)
class Ratio:
    """One product of columns over another. Each term is a role, or a vocabulary for `named`."""

    name: str
    above: Sequence[str]
    below: Sequence[str] = ()


def paper_ratios(frame: pd.DataFrame, columns: ColumnSettings, wanted: Sequence[Ratio]) -> pd.DataFrame:
    """Those that the table has the columns for."""
    roles = {"balance": columns.balance, "tenure": columns.tenure, "age": columns.age}

    def find(term: str) -> str | None:
        fitting = (
            c for c in columns.number_inputs if (c == roles[term] if term in roles else named(c, term))
        )
        return next(fitting, None)

    made = pd.DataFrame(index=frame.index)
    for ratio in wanted:
        sides = {"above": [*map(find, ratio.above)], "below": [*map(find, ratio.below)]}
        if None not in sides["above"] + sides["below"]:
            products = {side: frame[terms].prod(axis=1, skipna=False) for side, terms in sides.items()}
            made = made.join(ratios(pd.DataFrame(products), {ratio.name: ("above", "below")}))
    return made
