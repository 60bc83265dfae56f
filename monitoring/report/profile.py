"""The profile's page. Its bars are HTML, so hundreds of columns cost next to nothing."""

from collections.abc import Collection, Sequence
from textwrap import shorten

import numpy as np
import pandas as pd

from churnwatch.keys import LABEL
from churnwatch.profile.description import Profile
from churnwatch.profile.groups import MIN_CUSTOMERS
from churnwatch.settings.columns import ColumnSettings
from churnwatch.wording import plain_name
from monitoring.report.charts import Chart, drawing
from monitoring.report.pages import render

MOST_CHARTED = 10
MOST_PAIRS = 8
NOTABLE_CORRELATION = 0.3


def profile_page(
    profile: Profile,
    roles: ColumnSettings,
    protected: Collection[str],
    source: str,
    *,
    simulated: bool,
    notes: Sequence[str],
) -> str:
    correlations = profile.correlations
    return render(
        "profile.html",
        profile=profile,
        roles=roles,
        protected=protected,
        source=source,
        simulated=simulated,
        notes=notes,
        smallest=MIN_CUSTOMERS,
        chart=correlation_chart(correlations) if len(correlations) > 1 else None,
        pairs=closest_pairs(correlations.drop(index=LABEL, columns=LABEL)),
    )


def correlation_chart(correlations: pd.DataFrame) -> Chart:
    shown = correlations.iloc[: MOST_CHARTED + 1, : MOST_CHARTED + 1]
    names = ["left", *(shorten(plain_name(name), 34, placeholder="…") for name in shown.index[1:])]
    places = np.arange(len(shown))
    with drawing(
        chart := Chart("Correlations of the numbers most tied to churn"), 0.6 + 0.25 * len(shown)
    ) as axes:
        axes.imshow(shown, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
        axes.set_yticks(places, [f"{name}  {place + 1}" for place, name in enumerate(names)], fontsize=7.5)
        axes.set_xticks(places, places + 1, fontsize=7.5)
        for (row, column), value in np.ndenumerate(shown.to_numpy()):
            if row != column and np.isfinite(value):
                text = f"{round(value, 2) + 0:.2f}".replace("0.", ".")
                colour = "white" if abs(value) > 0.6 else "black"
                axes.text(column, row, text, ha="center", va="center", fontsize=6.5, color=colour)
    return chart


def closest_pairs(correlations: pd.DataFrame) -> list[tuple[str, str, float]]:
    above = np.nan_to_num(np.triu(correlations.to_numpy(), 1))
    rows, columns = np.unravel_index(np.argsort(-np.abs(above), axis=None)[:MOST_PAIRS], above.shape)
    return [
        (correlations.index[row], correlations.index[column], above[row, column])
        for row, column in zip(rows, columns, strict=True)
        if abs(above[row, column]) >= NOTABLE_CORRELATION
    ]
