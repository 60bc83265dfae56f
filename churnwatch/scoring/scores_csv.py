"""Every customer's score, as CSV."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from churnwatch.evaluation.ranking import Floats
from churnwatch.files import atomically
from churnwatch.retention.call_list import FORMULA_START
from churnwatch.retention.reasons import REASON_COLUMNS
from churnwatch.scoring.editions import standing_editions
from churnwatch.scoring.issued_rows import issued_rows
from churnwatch.workspace import Workspace

# No status: the file lies beside the list, and the control group is not shown to those who call.
COLUMNS = [
    "customer_id",
    "churn_probability",
    "as_of",
    "model",
    "risk_tier",
    "customer_value",
    *REASON_COLUMNS,
]
DIFFERING = ("customer_id", "churn_probability", "customer_value")  # the others have few values
BATCH_ROWS = 100_000


def write_scores(keys: pd.Series, probabilities: Floats, path: Path) -> None:
    _write(
        [pa.table({"customer_id": keys, "churn_probability": pa.array(probabilities, from_pandas=True)})],
        path,
    )


def write_issued_scores(workspace: Workspace, as_of: date) -> None:
    """The cycle's `scores.csv`, unless its scores have been pruned."""
    if (edition := standing_editions(workspace).get(as_of)) and edition.scores.parts:
        parts = issued_rows(edition, workspace.settings.retention)
        _write((part.select(COLUMNS) for part in parts), workspace.reports(as_of) / "scores.csv")


def _write(parts: Iterable[pa.Table], path: Path) -> None:
    """Arrow's own writer quotes all text or none, and programs count on plain keys."""
    with atomically(path) as draft, draft.open("wb") as file, ThreadPoolExecutor() as pool:
        for number, part in enumerate(parts):
            if not number:
                file.write(f"{','.join(part.column_names)}\n".encode())
            for lines in pool.map(_lines, filter(len, part.to_batches(BATCH_ROWS))):
                file.write(lines)
                file.write(b"\n")


def _lines(batch: pa.RecordBatch) -> pa.Buffer:
    lines = pc.binary_join_element_wise(
        *map(_cells, batch.column_names, batch.columns, strict=True), ",", null_handling="replace"
    )
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()


def _cells(name: str, column: pa.Array) -> pa.Array:
    if name in DIFFERING:
        return _spelled(column)
    coded = column.dictionary_encode()
    return _spelled(coded.dictionary).take(coded.indices)


def _spelled(column: pa.Array) -> pa.Array:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front, as on the call list."""
    text = column.cast(pa.string())
    if column.type not in (pa.string(), pa.large_string()) or pc.all(pc.ascii_is_alnum(text)).as_py():
        return text
    text = pc.replace_substring_regex(text, f"^({FORMULA_START.pattern})", r"'\1")
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, '[",\r\n]'), quoted, text)
