"""Everything that is known on one day, and the features and labels that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

import numpy as np
import pandas as pd

from churnwatch.control.weights import call_weights
from churnwatch.dates import DAYS_IN_MONTH, months_between
from churnwatch.features.ratios import ratios
from churnwatch.features.spec import FeatureSpec
from churnwatch.features.trends import extract_before, trends
from churnwatch.keys import DATE, HASH, KEY, LABEL, WEIGHT, hash_keys, hash_rows, in_sample, is_among
from churnwatch.labels.closures import Closures
from churnwatch.macro import macro_changes
from churnwatch.settings.history import LabelSettings
from churnwatch.sources.extracts import with_inputs, with_spellings

MONTHS_IN = {"years": 12.0, "months": 1.0, "days": 1 / DAYS_IN_MONTH}


class Source(Protocol):
    """One good extract."""

    @property
    def rows(self) -> int: ...

    @property
    def labelled(self) -> bool: ...

    @property
    def relabelled(self) -> bool:
        """Whether its labels came after its call list, so that the calls could change them."""

    def read(self, columns: Sequence[str] | None = None, keys: pd.Series | None = None) -> pd.DataFrame:
        """At least these columns and customers."""


class InMemory:
    relabelled = False

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.rows, self.labelled = frame, len(frame), LABEL in frame

    def read(self, columns: Sequence[str] | None = None, keys: pd.Series | None = None) -> pd.DataFrame:
        return self.frame


@dataclass(frozen=True)
class History:
    extracts: Mapping[date, Source]
    macro: pd.DataFrame
    labels: LabelSettings
    closures: Closures | None = None
    assignments: pd.DataFrame | None = None

    def labelled_dates(self) -> list[date]:
        return sorted(filter(self.has_labels, self.extracts))

    def has_labels(self, as_of: date) -> bool:
        return (
            bool(self.closures and self.closures.covers(as_of, self.labels)) or self.extracts[as_of].labelled
        )

    def features(self, frame: pd.DataFrame, as_of: date, spec: FeatureSpec) -> pd.DataFrame:
        """`frame` with the derived features beside its own columns. A trend over a gap is scaled down."""
        frame = with_spellings(frame, spec.spellings)
        parts = [frame, ratios(frame, spec.features.ratios)]
        if watched := spec.features.trends:
            for months in spec.features.trend_months:
                then = extract_before(as_of, months, self.extracts)
                earlier = self.extracts[then].read([KEY, *watched], frame[KEY]) if then else None
                span = max(months_between(then, as_of), months) if then else months
                parts.append(trends(frame, earlier, watched, months) * (months / span))
        if len(self.macro) and (tenure := spec.columns.tenure) in spec.columns.inputs:
            unit = "months" if tenure in spec.columns.dates else spec.columns.tenure_unit
            changes = macro_changes(self.macro, as_of, frame[tenure].to_numpy() * MONTHS_IN[unit], spec.macro)
            parts.append(changes.set_axis(frame.index))
        return pd.concat(parts, axis="columns")

    def closed_on(self, keys: pd.Series, as_of: date, until: date | None = None) -> pd.Series:
        """When each customer of the extract of `as_of` closed, up to `until`, which by default is that day.

        One who closed, was missing from an extract after that, and is back, has reopened.
        """
        if self.closures is None:
            return pd.Series(pd.NaT, keys.index)
        closed_on = self.closures.last_closed(keys, until or as_of)
        for day in (day for day in self.extracts if day < as_of):
            if (earlier := (closed_on <= pd.Timestamp(day)).to_numpy()).any():
                present = self.extracts[day].read([KEY], keys[earlier])[KEY]
                closed_on.iloc[np.flatnonzero(earlier)[~is_among(keys[earlier], present)]] = pd.NaT
        return closed_on

    def outcomes(self, frame: pd.DataFrame, as_of: date) -> pd.DataFrame:
        """The rows of an extract whose outcome is known, with it and with their weight.

        A call may have changed an outcome, so called customers give way to those who were held back.
        """
        frame, source, calls = frame.copy(deep=False), self.extracts[as_of], self.assignments
        if self.closures:
            closed = self.closed_on(frame[KEY], as_of).notna()
            if source.labelled:
                frame[LABEL] = frame[LABEL].mask(closed)
            else:
                frame[LABEL] = self.closures.churned(frame[KEY], as_of, self.labels, closed)
        if calls is not None and source.labelled and not source.relabelled:
            calls = calls[calls["as_of"] < pd.Timestamp(as_of)]
        frame[WEIGHT] = (
            1.0 if calls is None else call_weights(frame[KEY], as_of, calls, self.labels.horizon_months)
        )
        return frame[frame[LABEL].notna() & (frame[WEIGHT] > 0)]

    def labelled_rows(self, as_of: date, spec: FeatureSpec, share: float = 1.0) -> pd.DataFrame:
        """Features and outcomes for a stable share of an extract's customers, indexed by their row."""
        rows = self.outcomes(with_inputs(self.extracts[as_of].read(), spec.columns), as_of)
        rows[HASH] = customer_hashes(rows, spec)
        rows = rows[in_sample(rows[HASH].to_numpy(), share)]
        rows[DATE] = pd.Timestamp(as_of)
        return self.features(rows, as_of, spec)


def customer_hashes(frame: pd.DataFrame, spec: FeatureSpec) -> np.ndarray:
    if spec.columns.key:
        return hash_keys(frame[KEY])
    return hash_rows(with_spellings(frame[spec.columns.inputs], spec.spellings))
