"""A customer extract as a typed table, with the key and the label under Churnwatch's own names."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel

from churnwatch.dates import DAYS_IN_MONTH
from churnwatch.files import fingerprint
from churnwatch.keys import KEY, LABEL, comparable, hash_rows
from churnwatch.reading import Kind, Table, fold, read_frame, read_table, respell
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.params import Settings
from churnwatch.sources.placeholders import blank_placeholders

SAMPLE_ROWS = 50_000

# The reader leaves each column where it was parsed. Joining them up would copy the whole table.
warnings.filterwarnings("ignore", "DataFrame is highly fragmented")


class Summary(BaseModel):
    """What reading an extract found. It holds counts and headers, and no customer's values."""

    rows: int
    spelling: dict[str, str]
    repairs: dict[str, int]
    unreadable: dict[str, int]
    lacks_key: bool
    blank_keys: int
    repeated_keys: int
    conflicting_keys: int
    churners: int
    stayers: int
    unknown_labels: int
    content: str
    event_faults: list[str] = []  # where it was rolled up from raw tables
    missing_events: str | None = None  # those that its features need, and the inbox has lost

    @property
    def labelled(self) -> bool:
        """A label column with one outcome only is a placeholder, and pending is not "stayed"."""
        return self.churners > 0 and self.stayers > 0


@dataclass(frozen=True)
class Extract:
    """`frame` has every row of the file, in order. `usable` marks each customer's first row."""

    frame: pd.DataFrame
    usable: np.ndarray
    summary: Summary


def kinds_to_read(columns: ColumnSettings, settings: Settings) -> dict[str, Kind]:
    """The model's columns, and those that the call list and the audit need."""
    wanted: list[tuple[Sequence[str | None], Kind]] = [
        (settings.retention.carry, "text"),
        ([columns.sex], "category"),
        ([columns.age, columns.balance, settings.retention.value_column], "number"),
        ([column for column in columns.number_inputs if column not in columns.dates], "number"),
        (columns.category_inputs, "category"),
        (columns.dates, "date"),
        ([columns.label], "category"),
        ([columns.key], "key"),
    ]
    kinds = {column: kind for names, kind in wanted for column in names if column}
    taken, campaign = set(map(fold, kinds)), settings.retention.campaign_columns
    return kinds | {column: kind for column, kind in campaign.items() if fold(column) not in taken}


def read_extract(path: Path, as_of: date, columns: ColumnSettings, settings: Settings) -> Extract:
    return _extract(read_table(path, settings.input, kinds_to_read(columns, settings)), as_of, columns)


def extract_of_frame(
    frame: pd.DataFrame, as_of: date, columns: ColumnSettings, settings: Settings
) -> Extract:
    return _extract(read_frame(frame, settings.input, kinds_to_read(columns, settings)), as_of, columns)


def _extract(table: Table, as_of: date, columns: ColumnSettings) -> Extract:
    frame = table.frame
    placeholders = Counter(table.placeholders) + Counter(blank_placeholders(frame, columns.placeholders))
    for column in set(columns.dates) & set(frame):
        frame[column] = (pd.Timestamp(as_of) - frame[column]).dt.days / DAYS_IN_MONTH

    has_key = columns.key in frame
    frame[KEY] = frame.pop(columns.key) if has_key else _row_numbers(len(frame))
    blank = frame[KEY].isna().to_numpy()
    repeated = _repeats(frame[KEY]) & ~blank if has_key else np.zeros(len(frame), dtype=bool)
    twins = frame[frame[KEY].isin(frame[KEY][repeated])] if repeated.any() else frame[:0]

    written = frame.pop(columns.label) if columns.label in frame else None
    if written is not None:
        frame[LABEL] = read_labels(written, columns)
    labels = frame.get(LABEL, pd.Series(dtype=float))
    summary = Summary(
        rows=len(frame),
        spelling=table.spelling,
        repairs=table.repairs | {f"placeholders in {c} taken as empty": n for c, n in placeholders.items()},
        unreadable=table.unreadable,
        lacks_key=columns.key is not None and not has_key,
        blank_keys=blank.sum(),
        repeated_keys=repeated.sum(),
        conflicting_keys=repeated.sum() - twins.duplicated().sum(),
        churners=(labels == 1).sum(),
        stayers=(labels == 0).sum(),
        unknown_labels=0 if written is None else (written.notna() & labels.isna()).sum(),
        content=_content(frame, columns),
    )
    return Extract(frame, ~(blank | repeated), summary)


def read_labels(written: pd.Series, columns: ColumnSettings) -> pd.Series:
    """1, 0, or missing for anything else: a recoded label must not be read as "stayed"."""
    outcomes = {**dict.fromkeys(columns.stayed, 0.0), columns.churned: 1.0}
    return respell(written, outcomes).map(outcomes).astype(float)


def with_spellings(frame: pd.DataFrame, spellings: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    respelled = frame.copy(deep=False)
    for column in set(spellings) & set(frame):
        values, known = frame[column], spellings[column]
        if not (values.dtype == "category" and values.dtype.categories.tolist() == sorted(known)):
            respelled[column] = respell(values, known)
    return respelled


def with_inputs(frame: pd.DataFrame, columns: ColumnSettings) -> pd.DataFrame:
    """An extract from before a column was introduced has it empty."""
    lacking = frame.reindex(columns=[column for column in columns.inputs if column not in frame])
    text = [column for column in lacking if column in columns.categories]
    return frame.join(lacking.astype(dict.fromkeys(text, "str")).astype(dict.fromkeys(text, "category")))


def sample_rows(frame: pd.DataFrame) -> pd.DataFrame:
    if len(frame) <= SAMPLE_ROWS:
        return frame
    return frame.iloc[np.sort(np.random.default_rng(0).choice(len(frame), SAMPLE_ROWS, replace=False))]


def _row_numbers(rows: int) -> pd.Series:
    return pd.Series(pa.array(np.arange(1, rows + 1)).cast(pa.large_string()), dtype="str")


def _repeats(keys: pd.Series) -> np.ndarray:
    bare = comparable(keys)
    if (
        len(bare)
        and pc.all(pc.ascii_is_decimal(bare)).as_py()
        and pc.max(pc.binary_length(bare)).as_py() < 19
    ):
        # Most keys are digits, and sorting them takes a fraction of the memory of a hash table.
        ordered = np.sort(bare.drop_null().cast(pa.int64()).to_numpy())
        if (ordered[1:] != ordered[:-1]).all():
            return np.zeros(len(keys), dtype=bool)
    return np.asarray(pd.Series(bare, dtype="str").duplicated())


def _content(frame: pd.DataFrame, columns: ColumnSettings) -> str:
    """The same for the same values, whatever the file's format or its order of rows."""
    values = frame[
        [column for column in (*columns.inputs, LABEL) if column in frame and column not in columns.dates]
    ]
    total = hash_rows(values).sum() if values.shape[1] else 0
    return fingerprint(len(frame), int(total), pc.min_max(comparable(frame[KEY])).as_py())
