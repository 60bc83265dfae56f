"""Pairs of columns that no longer go together as they did, which is all that a bad join changes."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np
import pandas as pd

from churnwatch.store.records import Finding
from churnwatch.wording import plain_name
from monitoring.validation.contract import Contract

ROWS = 10_000  # a correlation's standard error is then 0.01
COLUMNS = 100
LABELS = 4  # of each category, the most common
MIN_WEIGHT = 0.02  # of the pair together
MAX_FINDINGS = 3


def changed_relations(
    reference: pd.DataFrame,
    current: pd.DataFrame,
    contract: Contract,
    weights: Mapping[str, float],
    min_change: float,
    false_alarm_rate: float,
) -> list[Finding]:
    """Compare rank correlations among the columns in `weights`, which a column's own shift leaves alone."""
    columns = sorted(weights, key=lambda column: -weights[column])[:COLUMNS]
    signals = [(column, label) for column in columns for label in _labels(column, contract)]
    owners = np.array([columns.index(column) for column, _ in signals])
    first, second = np.nonzero(owners[:, None] < owners[None, :])
    if not len(first):
        return []
    (before, spread_before), (after, spread_after) = (_correlate(f, signals) for f in (reference, current))
    # A small sample can miss the rare rows that make a correlation, so the wider spread stands for both.
    rows = [min(len(frame), ROWS) for frame in (reference, current)]
    error = np.sqrt(np.maximum(spread_before, spread_after) * (1 / rows[0] + 1 / rows[1]))
    bar = -NormalDist().inv_cdf(false_alarm_rate / len(first) / 2)
    change = np.abs(after - before)
    changed = (change > np.maximum(min_change, bar * error))[first, second]

    def weight(i: int, j: int) -> float:
        return weights[signals[i][0]] + weights[signals[j][0]]

    pairs = [
        (i, j) for i, j in zip(first[changed], second[changed], strict=True) if weight(i, j) >= MIN_WEIGHT
    ]
    findings: list[Finding] = []
    for i, j in sorted(pairs, key=lambda pair: -weight(*pair) * change[pair] ** 2):
        names = [signals[i][0], signals[j][0]]
        if len(findings) < MAX_FINDINGS and all(set(names).isdisjoint(f.columns) for f in findings):
            findings.append(_finding(names, before[i, j], after[i, j]))
    return findings


def _labels(column: str, contract: Contract) -> list[str | None]:
    if column in contract.numbers:
        return [None]
    labels = list(contract.categories[column].shares)
    return [*labels[: 1 if len(labels) == 2 else LABELS]]


def _correlate(frame: pd.DataFrame, signals: list[tuple[str, str | None]]) -> tuple[np.ndarray, np.ndarray]:
    """Correlations, and the variance of the products that each is the mean of."""
    frame = frame[list(dict.fromkeys(column for column, _ in signals))]
    if len(frame) > ROWS:
        frame = frame.sample(ROWS, random_state=0)
    values = np.empty((len(signals), len(frame)), dtype=np.float32)
    for row, (column, label) in enumerate(signals):
        signal = frame[column].rank() if label is None else (frame[column] == label).astype(float)
        centred = np.nan_to_num(signal.to_numpy() - signal.mean())
        values[row] = centred / (centred.std() or np.nan)  # a constant has no correlation, changed or not
    correlations = values @ values.T / len(frame)
    values **= 2
    return correlations, np.maximum(values @ values.T / len(frame) - correlations**2, 0)


def _finding(columns: list[str], before: float, after: float) -> Finding:
    if before * after < 0 and min(abs(before), abs(after)) > 0.1:
        change = "has turned round"
    elif abs(after) < abs(before):
        change = "has weakened, as it does when records are joined to the wrong customers"
    else:
        change = "has grown stronger"
    cause = f"The link between {plain_name(columns[0])} and {plain_name(columns[1])} {change}."
    return Finding(kind="relation", columns=columns, cause=cause)
