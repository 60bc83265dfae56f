"""Curves as small tables, for plots."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from churnwatch.evaluation.ranking import Floats, Ranking

POINTS = 200
BANDS = 10


def curves(churned: ArrayLike, probability: Floats, weight: Floats) -> dict[str, pd.DataFrame]:
    """The tables `roc`, `precision_recall`, `gains` and `calibration`, each with x first and y second.

    Points that are undefined because a class is absent are left out.
    """
    ranking = Ranking(churned, probability)
    churners, stayers = ranking.tally(weight)
    groups = pd.DataFrame({"churners": churners, "stayers": stayers, "rows": churners + stayers})
    groups = groups.assign(expected=ranking.scores * groups["rows"])[groups["rows"] > 0]
    running, total = groups.cumsum(), groups.sum()
    shares = pd.DataFrame(
        {
            "false_positive_rate": running["stayers"] / total["stayers"],
            "recall": running["churners"] / total["churners"],
            "precision": running["churners"] / running["rows"],
            "share_called": running["rows"] / total["rows"],
        }
    )
    points = shares.iloc[np.linspace(0, len(shares) - 1, min(POINTS, len(shares))).round().astype(int)]
    from_origin = pd.concat([pd.DataFrame(0.0, index=[0], columns=points.columns), points])
    band = (BANDS * (running["rows"] - groups["rows"] / 2) / total["rows"]).astype(int)
    bands = groups.groupby(band).sum().iloc[::-1]
    tables = {
        "roc": from_origin[["false_positive_rate"]].assign(true_positive_rate=from_origin["recall"].array),
        "precision_recall": points[["recall", "precision"]],
        "gains": from_origin[["share_called"]].assign(share_of_churners=from_origin["recall"].array),
        "calibration": pd.DataFrame(
            {"predicted": bands["expected"] / bands["rows"], "observed": bands["churners"] / bands["rows"]}
        ),
    }
    return {name: table.dropna().round(6).reset_index(drop=True) for name, table in tables.items()}
