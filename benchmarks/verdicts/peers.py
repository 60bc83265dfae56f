"""Evidently's defaults and NannyML. Neither tells broken from drift, so any alarm counts."""

import json
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

import churnwatch  # noqa: F401  (switches telemetry off)

Pair = tuple[pd.DataFrame, pd.DataFrame]  # the reference and the batch
Alarms = dict[str, bool | None]  # by peer; None where it raised an error


def ask_evidently(reference: pd.DataFrame, batch: pd.DataFrame) -> Alarms:
    """`DriftedColumnsCount` is the verdict of `DataDriftPreset`, without its charts."""
    from evidently import Report
    from evidently.metrics import DriftedColumnsCount

    names = "Evidently, dataset verdict", "Evidently, any column"
    try:
        run = Report([DriftedColumnsCount()]).run(_plain(batch), _plain(reference))
    except ValueError, KeyError:
        return dict.fromkeys(names)
    share = run.dict()["metrics"][0]["value"]["share"]
    return dict(zip(names, (share >= 0.5, share > 0), strict=True))


def ask_nannyml(pairs: list[Pair], python: Path) -> list[Alarms]:
    with tempfile.TemporaryDirectory() as folder:
        for number, (reference, batch) in enumerate(pairs):
            _plain(reference).to_parquet(Path(folder, f"{number}-reference.parquet"))
            _plain(batch).to_parquet(Path(folder, f"{number}-batch.parquet"))
        script = Path(__file__).with_name("nannyml_alarms.py")
        done = subprocess.run([python, script, folder, str(len(pairs))], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """As `read_csv` gives it, with whole numbers as integers, by which Evidently finds flags and codes."""
    whole = [c for c in frame.select_dtypes("number") if (frame[c] % 1 == 0).all()]
    types = dict.fromkeys(whole, int) | dict.fromkeys(frame.select_dtypes("category"), object)
    return frame.astype(types).reset_index(drop=True)
