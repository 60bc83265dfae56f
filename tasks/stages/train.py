"""Run the contest, and fit its winner."""

from functools import lru_cache, partial
from pathlib import Path

import pandas as pd

from churnwatch.features.spec import FeatureSpec
from churnwatch.files import atomically
from churnwatch.history.training_table import macro_features, training_rows
from churnwatch.runtime.cluster import map_on_cluster
from churnwatch.runtime.progress import say
from churnwatch.sources.inbox import stamp
from churnwatch.training import Rows, Trial, TrialResult, run_trial, train_model
from churnwatch.workspace import Workspace


def run(workspace: Workspace) -> None:
    rows = _read_rows(workspace.pipeline / "training")
    on_cluster = partial(map_on_cluster, run_stored_trial, workspace)
    runner = on_cluster if workspace.settings.compute.dask_scheduler else None
    settings, share = workspace.settings.training, workspace.settings.history.reserved_share
    model, contest = train_model(rows, settings, macro_features(rows), runner, say, share)
    with atomically(workspace.pipeline / "candidate") as draft:
        model.save(draft / "model")
        (draft / "contest.json").write_text(contest.model_dump_json(indent=1), encoding="utf-8")


def run_stored_trial(workspace: Workspace, trial: Trial) -> TrialResult:
    folder = workspace.pipeline / "training"
    return run_trial(_kept_rows(folder, stamp(folder / "table.parquet")), trial)


@lru_cache(maxsize=1)
def _kept_rows(folder: Path, _stamp: str) -> Rows:
    """A worker reads a table once for all of its trials."""
    return _read_rows(folder)


def _read_rows(folder: Path) -> Rows:
    table = pd.read_parquet(folder / "table.parquet")
    spec = FeatureSpec.model_validate_json((folder / "spec.json").read_bytes())
    return training_rows(table, spec)
