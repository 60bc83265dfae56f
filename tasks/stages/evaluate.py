"""Measure the candidate, and write DVC's metrics and plots."""

import json

import pandas as pd

from churnwatch.evaluation.candidate import evaluate_candidate
from churnwatch.files import write_text
from churnwatch.models import load_model
from churnwatch.training import Contest
from churnwatch.workspace import Workspace


def run(workspace: Workspace) -> None:
    folder = workspace.pipeline
    table = pd.read_parquet(folder / "training" / "table.parquet")
    model = load_model(folder / "candidate" / "model")
    contest = Contest.model_validate_json((folder / "candidate" / "contest.json").read_bytes())
    evaluation, plots = evaluate_candidate(model, contest.recipe, table, workspace.settings)
    for name, points in plots.items():
        write_text(folder / "plots" / f"{name}.json", points.to_json(orient="records"))
    write_text(folder / "evaluation.json", evaluation.model_dump_json(indent=1))
    write_text(folder / "metrics.json", json.dumps(evaluation.headlines(), indent=1))
