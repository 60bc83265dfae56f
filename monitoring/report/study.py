"""A study's page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from churnwatch.models.tree_views import tree_picture, tree_rules
from churnwatch.studies.results import weigh_claims
from churnwatch.studies.running import DEFAULT, DEFAULT_AT_HALF, NOBODY, Runs
from churnwatch.studies.study import Study
from monitoring.report.charts import BLUE, GREY, ORANGE, Chart, drawing
from monitoring.report.pages import render

METRICS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "roc_auc": "ROC AUC",
    "negative_predictive_value": "Negative predictive value",
    "false_omission_rate": "False omission rate",
}
# Those on which Churnwatch's default is set beside the best variant. Precision and recall only trade places.
COMPARED = ("accuracy", "f1", "roc_auc")


def study_page(
    study: Study,
    runs: Runs,
    results: pd.DataFrame,
    *,
    source: str,
    rows: int,
    simulated: bool,
    papers_data: bool,
    notes: Sequence[str],
) -> str:
    cells = {(row["experiment"], row["variant"], row["metric"]): row for row in _records(results)}
    headline = results[results["metric"] == study.metrics[0]].set_index(["experiment", "variant"])
    declared = {variant.experiment for variant in study.variants}
    experiments: dict[str, list[tuple[str, str]]] = {}
    for key in runs.figures:
        experiments.setdefault(key[0] if key[0] in declared else "", []).append(key)
    return render(
        "study.html",
        study=study,
        runs=runs,
        seeds=len(runs.defaults),
        source=source,
        rows=rows,
        simulated=simulated,
        papers_data=papers_data,
        notes=notes,
        names=METRICS,
        cells=cells,
        references=experiments.pop(""),
        experiments=experiments,
        charts={name: experiment_chart(name, headline) for name in experiments},
        best={metric: _best(results, metric, declared) for metric in COMPARED if metric in study.metrics},
        defaults=(DEFAULT, DEFAULT_AT_HALF),
        verdicts=weigh_claims(study, runs),
        picture=runs.shown and tree_picture(runs.shown),
        rules=runs.shown and tree_rules(runs.shown),
    )


def experiment_chart(experiment: str, headline: pd.DataFrame) -> Chart:
    """`headline` has one metric's results, by experiment and variant."""
    shown = headline.loc[experiment]
    places = np.arange(len(shown))
    with drawing(chart := Chart(METRICS[headline["metric"].iloc[0]]), 1.1 + 0.24 * len(shown)) as axes:
        axes.axvline(headline["measured"][NOBODY], color=GREY, linestyle="--", label="Nobody leaves")
        axes.axvline(headline["measured"][DEFAULT], color=GREY, label="Churnwatch")
        if shown["published"].notna().any():
            axes.plot(shown["published"], places, "D", color=ORANGE, markersize=4, label="Published")
        spread = shown["spread"].fillna(0)
        axes.errorbar(
            shown["measured"], places, xerr=spread, fmt="o", color=BLUE, markersize=4, label="Measured"
        )
        axes.set_yticks(places, shown.index)
        axes.set_ylim(len(shown) - 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5)
    return chart


def _best(results: pd.DataFrame, metric: str, experiments: set[str]) -> dict[str, float | None]:
    papers = results[(results["metric"] == metric) & results["experiment"].isin(experiments)]
    return _records(papers[["measured", "published"]].max().to_frame().T)[0]


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = table.astype(object).where(table.notna(), None).to_dict("records")
    return records
