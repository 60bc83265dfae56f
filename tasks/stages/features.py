"""Build the training table, and the reference and the contract that new extracts will be held to."""

from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from churnwatch.features.spec import FeatureSpec
from churnwatch.files import UNFINISHED, atomically
from churnwatch.history.history import History
from churnwatch.history.loading import load_history
from churnwatch.history.snapshot import read_validated
from churnwatch.history.training_table import build_reference, build_table, sampling_share, window
from churnwatch.runtime.cluster import map_on_cluster
from churnwatch.settings.event_features import with_young_features
from churnwatch.workspace import Workspace
from monitoring.validation.contract import Contract
from monitoring.validation.suite import write_contract


def run(workspace: Workspace) -> None:
    settings, history = workspace.settings, _history(workspace)
    ages = window(history, settings.history.extracts)
    with TemporaryDirectory(prefix=UNFINISHED, dir=workspace.cache) as scratch:
        work = partial(label_extract, share=sampling_share(history, settings.history), folder=Path(scratch))
        paths = map_on_cluster(work, workspace, list(ages))
        months = {age: pd.read_parquet(path) for age, path in zip(ages.values(), paths, strict=True)}
    table, spec = build_table(
        months, FeatureSpec.of(settings), settings.history, [settings.retention.value_column]
    )
    columns = with_young_features(spec.columns, settings.tables, max(ages))
    spec = spec.model_copy(update={"columns": columns})
    reference = build_reference(history, spec)
    with atomically(workspace.pipeline / "training") as draft:
        draft.mkdir()
        table.to_parquet(draft / "table.parquet", index=False)
        reference.to_parquet(draft / "reference.parquet", index=False)
        (draft / "spec.json").write_text(spec.model_dump_json(indent=1), encoding="utf-8")
        write_contract(Contract.of(reference, spec.columns), settings, draft)


def label_extract(workspace: Workspace, as_of: date, share: float, folder: Path) -> Path:
    rows = _history(workspace).labelled_rows(as_of, FeatureSpec.of(workspace.settings), share)
    with atomically(folder / f"{as_of}.parquet") as draft:
        rows.to_parquet(draft, index=False)
    return folder / f"{as_of}.parquet"


def _history(workspace: Workspace) -> History:
    macro = pd.read_parquet(workspace.pipeline / "macro.parquet")
    return load_history(workspace, read_validated(workspace).pinned, workspace.settings.columns, macro)
