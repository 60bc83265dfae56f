"""An edition's scores as they leave the workspace: a row for each customer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from churnwatch.control.arms import LISTED
from churnwatch.keys import KEY, PROBABILITY, VALUE, is_among
from churnwatch.retention.plan import risk_tiers
from churnwatch.retention.reasons import REASON_COLUMNS
from churnwatch.scoring.editions import NO_LIST, Edition
from churnwatch.settings.retention import RetentionSettings

WORDS = [*REASON_COLUMNS, "action"]


def issued_rows(edition: Edition, settings: RetentionSettings) -> Iterator[pa.Table]:
    """Part by part. Only those who are on the list now have a rank, reasons and an action."""
    scores, closed, start = edition.scores, edition.read_closed_late(), 0
    plan = edition.statuses() if edition.listed else None
    for part in scores.parts:
        scored = pq.read_table(part, columns=[KEY, PROBABILITY, VALUE])
        count = len(scored)
        if plan is None:
            tiers, status = risk_tiers(scored[PROBABILITY].to_numpy(), settings), pa.repeat(NO_LIST, count)
            listed = pd.DataFrame(columns=["rank", *WORDS], index=pd.RangeIndex(0))
        else:
            here = plan[start : start + count]
            tiers, status = here["risk_tier"], pa.array(here["status"])
            listed = here.loc[here["status"] == LISTED, ["rank"]].join(pd.read_parquet(scores.reasons))
        places = listed.index.get_indexer(np.arange(start, start + count))
        among_listed = pa.array(places, mask=places < 0)
        rows = pa.table(
            {
                "customer_id": scored[KEY],
                "churn_probability": scored[PROBABILITY],
                "as_of": pa.repeat(edition.as_of, count),
                "model": pa.repeat(edition.version, count),
                "risk_tier": pa.array(tiers).cast(pa.string()),
                "customer_value": scored[VALUE].to_numpy().round(2),
                "status": status.cast(pa.string()),
                "rank": pa.array(listed["rank"], pa.int32()).take(among_listed),
                **{name: _texts(listed[name]).take(among_listed) for name in WORDS},
            }
        )
        yield rows.filter(~is_among(scored[KEY].to_pandas(), closed)) if len(closed) else rows
        start += count


def _texts(column: pd.Series) -> pa.Array:
    return pa.array([text or None for text in column.fillna("")], pa.string())
