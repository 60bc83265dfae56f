"""Drift is a change that is both statistically real and large enough to matter to the model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from html import escape
from math import sqrt
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field

from churnwatch.event_names import EVENT_PREFIX
from churnwatch.settings.drift import DriftSettings
from churnwatch.store.records import Finding
from churnwatch.wording import plain_name
from monitoring.drift.bands import Bands, band_categories, band_numbers
from monitoring.drift.columns import ColumnDrift, chance_distance, describe, greatest_distance, summarise
from monitoring.drift.measuring import EvidentlyRun
from monitoring.drift.relations import changed_relations
from monitoring.findings import Record, percent
from monitoring.validation.contract import Contract

TYPICAL_WEIGHT = 0.1  # `min_distance` is for a column with this share of the model's importance
LOWEST_BAR = 0.7  # of `min_distance`, however important the column
UNREACHABLE = 1.0
MIN_REFERENCE_ROWS = 50
ALWAYS_MEASURED = 20  # the most important columns; each takes Evidently 10 ms, so the rest must have moved
RISK = "Predicted risk of leaving (%)"
HOW_TO_READ = (
    "Evidently judges each column alone. The verdict also adds up small changes, looks at how columns "
    "go together, and allows for what moves with the calendar."
)
TOO_FEW_ROWS = "<!DOCTYPE html><title>Drift</title><p>This extract has too few rows to compare.</p>"


class Drift(Record):
    verdict: Literal["stable", "drift", "too_few_rows"]
    findings: list[Finding] = Field(default_factory=list)  # most important first
    columns: dict[str, ColumnDrift] = Field(default_factory=dict)  # likewise
    predictions: ColumnDrift | None = None
    since: date | None = None  # the extract that stood in for the champion's reference


@dataclass(frozen=True)
class Compared:
    drift: Drift
    run: EvidentlyRun | None = None
    notes: list[str] = field(default_factory=list)

    def page(self) -> str:
        """Evidently's self-contained page, under the verdict."""
        if self.run is None:
            return TOO_FEW_ROWS
        lines = [*(finding.cause for finding in self.drift.findings), *self.notes, HOW_TO_READ]
        text = "".join(f"<p>{escape(line)}</p>" for line in lines)
        return self.run.page(
            f'<header style="margin:24px"><h1>Verdict: {self.drift.verdict}</h1>{text}</header>'
        )


@dataclass(frozen=True)
class DriftTest:
    """Evidently measures how far each column has moved. What matters is judged here."""

    contract: Contract
    importance: Mapping[str, float]
    settings: DriftSettings

    def run(
        self, reference: pd.DataFrame, current: pd.DataFrame, risks: tuple[ArrayLike, ArrayLike]
    ) -> Compared:
        """Compare random samples of two extracts, and the risks that the model gives to each."""
        contract, settings = self.contract, self.settings
        if len(current) < settings.min_rows or len(reference) < MIN_REFERENCE_ROWS:
            return Compared(Drift(verdict="too_few_rows"))
        rate = settings.false_alarm_rate / 3  # shared by columns, relations and predictions
        weights = {column: max(self.importance.get(column, 0.0), 0.0) for column in contract.columns}

        bands, bars, thresholds = {}, {}, {}
        for rank, column in enumerate(sorted(weights, key=lambda column: -weights[column])):
            band = band_numbers if column in contract.numbers else band_categories
            banded = band(reference[column], current[column])
            bar = max(chance_distance(banded, rate / len(weights)), LOWEST_BAR * settings.min_distance)
            if rank < ALWAYS_MEASURED or greatest_distance(banded) >= bar:
                matters = _matters(0 if column in contract.calendar else weights[column], banded, settings)
                bands[column], bars[column], thresholds[column] = banded, bar, max(bar, matters)
        before, after = (pd.Series(np.asarray(side, dtype=float)) for side in risks)
        risk_bands = band_numbers(100 * before, 100 * after)
        risk_bar = max(chance_distance(risk_bands, rate), settings.min_distance)
        run = EvidentlyRun.of({RISK: risk_bands, **bands}, {RISK: risk_bar, **thresholds})

        columns = {c: summarise(bands[c], run.distances[c], thresholds[c], weights[c]) for c in bands}
        real = {c: drift for c, drift in columns.items() if drift.distance >= bars[c]}
        by_calendar = {c: real.pop(c) for c in contract.calendar if c in real}
        for column in _matter_together(real, settings):
            columns[column] = columns[column].model_copy(update={"flagged": True})
        columns = dict(sorted(columns.items(), key=lambda item: (not item[1].flagged, -_impact(item[1]))))
        flagged = [column for column in columns if columns[column].flagged]
        findings = [self._finding(column, bands[column]) for column in flagged]

        # While a log is shorter than they look back, these only say how old it is.
        growing = [c for c in contract.calendar if c.startswith(EVENT_PREFIX)]
        explained = (*flagged, *by_calendar, *growing)
        unexplained = {c: weight for c, weight in weights.items() if c not in explained}
        findings += changed_relations(
            reference, current, contract, unexplained, settings.min_correlation_change, rate
        )

        # The calendar moves predictions too, by no more than it moves the columns that it acts through.
        allowance = sum(d.distance * min(1, 2 * sqrt(d.weight)) for d in by_calendar.values())
        scores = summarise(risk_bands, run.distances[RISK], min(risk_bar + allowance, UNREACHABLE), weight=1)
        if scores.flagged:
            findings.append(Finding(kind="predictions", columns=[], cause=_describe_risks(before, after)))
        verdict: Literal["drift", "stable"] = "drift" if findings else "stable"
        return Compared(Drift(verdict=verdict, findings=findings, columns=columns, predictions=scores), run)

    def _finding(self, column: str, bands: Bands) -> Finding:
        is_flag = self.contract.columns[column].shares.keys() == {"0.0", "1.0"}
        return Finding(kind="column", columns=[column], cause=describe(plain_name(column), bands, is_flag))


def _impact(drift: ColumnDrift) -> float:
    return drift.weight * drift.distance**2


def _matters(weight: float, bands: Bands, settings: DriftSettings) -> float:
    """The distance that gives a column the impact of `min_distance` in a typical one."""
    if not weight:
        return UNREACHABLE
    before, after = bands.shares()
    if bands.edges is None and np.any((before[:-2] == 0) & (after[:-2] > 0)):
        weight = max(weight, TYPICAL_WEIGHT)  # importance was measured without this new category
    return min(settings.min_distance * sqrt(TYPICAL_WEIGHT / weight), UNREACHABLE)


def _matter_together(real: Mapping[str, ColumnDrift], settings: DriftSettings) -> list[str]:
    """The fewest columns whose real changes add up to one that matters, as in a wide extract they must."""
    ranked = sorted(real, key=lambda column: -_impact(real[column]))
    totals = np.cumsum([_impact(real[column]) for column in ranked])
    needed = int(np.searchsorted(totals, TYPICAL_WEIGHT * settings.min_distance**2)) + 1
    return ranked[:needed] if needed <= len(ranked) else []


def _describe_risks(before: pd.Series, after: pd.Series) -> str:
    old, new = before.mean(), after.mean()
    if abs(new - old) >= 0.05 * old and f"{old:.1%}" != f"{new:.1%}":
        return f"The average risk of leaving {'rose' if new > old else 'fell'} from {old:.1%} to {new:.1%}."
    return f"The risk of leaving still averages {percent(new)}, but is spread differently among customers."
