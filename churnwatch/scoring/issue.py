"""The ledger's summary of one extract's scores."""

from datetime import date

import numpy as np
import pandas as pd
from pydantic import BaseModel

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.keys import LABEL, PROBABILITY, WEIGHT
from churnwatch.store.ledger import Entry, Ledger
from churnwatch.store.lists import Withdrawn, standing_lists

MOST_SEGMENTS = 12
SMALLEST_GROUP = 30
FEWEST_CHURNERS = 20


class SegmentHealth(BaseModel):
    name: str
    customers: int
    expected_churn: float
    churn: float | None = None
    roc_auc: float | None = None


class Issue(Entry):
    """Scores were issued. `expected_churn` is an estimate: the mean of the probabilities."""

    kind = "issue"
    as_of: date
    extract: str
    version: str
    customers: int
    expected_churn: float
    segmented_by: str | None
    segments: list[SegmentHealth]


def standing_issues(ledger: Ledger) -> dict[date, Issue]:
    """The newest for each date, but for those of an extract that turned out to be misdated."""
    misdated = {each.extract for each in ledger.all(Withdrawn) if each.true_date != each.as_of}
    issues = sorted(ledger.all(Issue), key=lambda issue: issue.as_of)
    newest = {issue.as_of: issue for issue in issues}
    standing = standing_lists(ledger)
    return {day: issue for day, issue in newest.items() if issue.extract not in misdated or day in standing}


def segment_column(importance: dict[str, float], spellings: dict[str, list[str]]) -> str | None:
    """The category that the model leans on most, among those with few values."""
    return next((c for c in importance if 1 < len(spellings.get(c, ())) <= MOST_SEGMENTS), None)


def by_segment(rows: pd.DataFrame, column: str | None) -> list[SegmentHealth]:
    """Measured figures too, where the rows have outcomes."""
    segments = []
    for name, group in rows.groupby(column, observed=True) if column else ():
        if len(group) < SMALLEST_GROUP:
            continue
        weight = group[WEIGHT].to_numpy() if WEIGHT in group else None
        expected = np.average(group[PROBABILITY], weights=weight)
        segment = SegmentHealth(name=str(name), customers=len(group), expected_churn=expected)
        if weight is not None:
            segment.churn = np.average(group[LABEL], weights=weight)
            if FEWEST_CHURNERS <= group[LABEL].sum() < len(group):
                segment.roc_auc = roc_auc(group[LABEL], group[PROBABILITY], weight)
        segments.append(segment)
    return segments
