"""The table that models learn from and are judged on."""

from collections.abc import Iterable, Mapping
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.features.spec import FeatureSpec
from churnwatch.features.trends import TREND_PREFIX
from churnwatch.history.history import History, customer_hashes
from churnwatch.keys import DATE, HASH, KEY, LABEL, WEIGHT, is_reserved
from churnwatch.macro import MACRO_PREFIX
from churnwatch.models.folds import slot_of
from churnwatch.settings.history import HistorySettings
from churnwatch.sources.extracts import sample_rows, with_inputs, with_spellings
from churnwatch.training.rows import Rows

RECENCY = "@recency"
SLOT = "@slot"
# The customers whom a version of release 0.1.0, which has no folds, never saw.
RESERVED = "@reserved"
REFERENCE_ROWS = 2_000


def window(history: History, size: float) -> dict[date, float]:
    """The newest labelled extracts, each with its age: how many full extracts are newer.

    Counting rows and not months keeps a small new file from pushing a large one out.
    """
    ages, newer, full = {}, 0, 1
    for day in reversed(history.labelled_dates()):
        rows = history.extracts[day].rows
        full = max(full, rows)
        # Extracts differ a little in size, which shouldn't add one to the window.
        if newer / full > size - 0.5:
            break
        ages[day], newer = newer / full, newer + rows
    return ages


def sampling_share(history: History, settings: HistorySettings) -> float:
    """The share of customers whose rows in the window make up `max_rows`."""
    return min(
        1, settings.max_rows / sum(history.extracts[day].rows for day in window(history, settings.extracts))
    )


def build_table(
    months: Mapping[float, pd.DataFrame],
    spec: FeatureSpec,
    settings: HistorySettings,
    keep: Iterable[str | None] = (),
) -> tuple[pd.DataFrame, FeatureSpec]:
    """Stack labelled rows, given by age. The spec gains the categories, as the newest extract spells them."""
    parts = []
    for age in sorted(months):
        rows = with_spellings(months[age], spec.spellings)
        rows[RECENCY] = 0.5 ** (age / settings.half_life) if settings.half_life else 1.0
        spec = spec.model_copy(update={"spellings": _spellings(rows, spec)})
        parts.append(rows)
    table = stack(reversed(parts))
    table[RESERVED] = is_reserved(table[HASH].to_numpy(), spec.reserved_share)
    audited = [c for c in (spec.columns.sex, spec.columns.age, spec.columns.balance, *keep) if c in table]
    own = [HASH, DATE, LABEL, WEIGHT, RECENCY, RESERVED]
    return table[list(dict.fromkeys([*own, *feature_names(table, spec), *audited]))], spec


def build_reference(history: History, spec: FeatureSpec) -> pd.DataFrame:
    """What new extracts are compared with: a sample of the newest extracts that were trained on."""
    parts: list[pd.DataFrame] = []
    for day in reversed(history.labelled_dates()):
        frame = with_inputs(sample_rows(history.extracts[day].read()), spec.columns)
        hashes = customer_hashes(frame, spec)
        frame[SLOT], frame[RESERVED] = slot_of(hashes), is_reserved(hashes, spec.reserved_share)
        frame = frame[[KEY, SLOT, RESERVED, *spec.columns.inputs]].assign(**{HASH: hashes})
        parts.append(history.features(frame, day, spec).drop(columns=KEY))
        if sum(map(len, parts)) >= REFERENCE_ROWS:
            break
    return sample_rows(stack(parts))


def feature_names(table: pd.DataFrame, spec: FeatureSpec) -> list[str]:
    """Derived features count only where they vary: a single extract has no trends."""
    derived = [column for column in table if column.startswith(("ratio:", TREND_PREFIX, MACRO_PREFIX))]
    varying = [column for column in derived if table[column].min() < table[column].max()]
    return list(dict.fromkeys(spec.columns.inputs + varying))


def training_rows(table: pd.DataFrame, spec: FeatureSpec) -> Rows:
    return to_rows(table, feature_names(table, spec), favour_recent=True)


def macro_features(rows: Rows) -> list[str]:
    return [column for column in rows.features if column.startswith(MACRO_PREFIX)]


def to_rows(table: pd.DataFrame, features: list[str], *, favour_recent: bool = False) -> Rows:
    weight = table[WEIGHT].to_numpy() * (table[RECENCY].to_numpy() if favour_recent else 1.0)
    return Rows(
        features=table[features].reset_index(drop=True),
        churned=table[LABEL].to_numpy().astype(np.int8),
        customer=table[HASH].to_numpy(),
        weight=weight / weight.mean() if favour_recent and len(weight) else weight,
    )


def stack(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate, keeping categories as categories although each part has its own."""
    frames = list(parts)
    categorical = {column for frame in frames for column in frame.select_dtypes("category")}
    return pd.concat(frames, ignore_index=True).astype(dict.fromkeys(categorical, "category"))


def _spellings(rows: pd.DataFrame, spec: FeatureSpec) -> dict[str, list[str]]:
    return {
        column: sorted({*spec.spellings.get(column, ()), *rows[column].dropna().unique()})
        for column in spec.columns.category_inputs
    }
