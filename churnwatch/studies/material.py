"""The rows that a study runs on."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.features.spec import FeatureSpec
from churnwatch.history.history import History
from churnwatch.history.training_table import (
    build_table,
    feature_names,
    sampling_share,
    to_rows,
    window,
)
from churnwatch.macro import MACRO_PREFIX
from churnwatch.macro.folder import read_series
from churnwatch.macro.releases import combine
from churnwatch.settings.params import Settings
from churnwatch.studies.labelled import LabelledData
from churnwatch.studies.papers import STUDIES
from churnwatch.studies.ratios import paper_ratios
from churnwatch.studies.signatures import signature
from churnwatch.studies.study import Study
from churnwatch.training.rows import Rows
from churnwatch.training.splits import sample
from churnwatch.wording import plain_name


@dataclass(frozen=True)
class Material:
    rows: Rows
    # Columns that the paper uses and Churnwatch doesn't.
    papers_only: list[str]
    papers_data: bool
    notes: list[str]


def find_study(name: str) -> Study:
    if name not in STUDIES:
        raise Refused(f"{name!r} is not a study; choose from {', '.join(STUDIES)}.")
    return STUDIES[name]


def read_macro(folder: Path, settings: Settings) -> pd.DataFrame:
    if not folder.is_dir():
        raise Refused(f"--macro {folder}: there is no such folder.")
    found = (read_series(folder, name, settings.macro, settings.input) for name in settings.macro.series)
    return combine(series for series in found if series is not None)


def last_day_of(series: pd.DataFrame) -> date:
    """The date for a file that has none: the last on which every series was up to date."""
    last: date = series.groupby("series")["known_from"].max().min().date()
    return min(last, date.today())


def gather(study: Study, bank: LabelledData, series: pd.DataFrame, most_rows: int | None) -> Material:
    settings, notes = bank.settings, list(bank.notes)
    history = replace(bank.history(settings.columns), macro=series)
    table, spec = _table(history, settings)
    papers_data = signature(to_rows(table, spec.columns.inputs)) == study.signature
    papers_only = settings.columns.excluded_as_protected if papers_data else []
    if papers_only:
        settings = settings.model_copy(update={"columns": settings.columns.with_protected()})
        table, spec = _table(replace(bank.history(settings.columns), macro=series), settings)
        notes.append(
            f"As in the paper, its models use {' and '.join(papers_only)}. Churnwatch's default doesn't. "
            "No model uses names, identifiers or columns that give the label away."
        )
    features = feature_names(table, spec)
    if study.uses_macro and any(name.startswith(MACRO_PREFIX) for name in features):
        notes.append(f"The newest macro features are measured to {history.labelled_dates()[-1]}.")
    elif study.uses_macro:
        notes.append(
            "There are no macro features, so the models run without them and their comparison is skipped. "
            "They need series (--macro FOLDER) that cover the extract's date (--as-of), and a tenure column."
        )
    ratios = paper_ratios(table, spec.columns, study.ratios).drop(columns=features, errors="ignore")
    if study.ratios:
        notes.append(
            f"The paper's ratios that this data has: {', '.join(map(plain_name, ratios)) or 'none'}."
        )
    rows = sample(to_rows(table.join(ratios), [*features, *ratios]), most_rows or study.most_rows, seed=0)
    if len(rows) < len(table):
        notes.append(f"This is a sample of {len(rows):,} of the {len(table):,} labelled rows.")
    return Material(rows, [*papers_only, *ratios], papers_data, notes)


def _table(history: History, settings: Settings) -> tuple[pd.DataFrame, FeatureSpec]:
    spec, share = FeatureSpec.of(settings), sampling_share(history, settings.history)
    ages = window(history, settings.history.extracts)
    months = {age: history.labelled_rows(day, spec, share) for day, age in ages.items()}
    return build_table(months, spec, settings.history)
