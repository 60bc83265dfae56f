"""Measuring a candidate on every customer, each by the fold's model that never saw them."""

import pandas as pd

from churnwatch.evaluation.backtest import backtest
from churnwatch.evaluation.curves import curves
from churnwatch.evaluation.fairness import measure_fairness
from churnwatch.evaluation.importance import feature_importance
from churnwatch.evaluation.metrics import measure
from churnwatch.evaluation.profit import measure_profit
from churnwatch.evaluation.summary import Evaluation
from churnwatch.history.training_table import to_rows
from churnwatch.models import ChurnModel
from churnwatch.retention.value import customer_values
from churnwatch.settings.params import Settings
from churnwatch.training import Recipe


def evaluate_candidate(
    model: ChurnModel, recipe: Recipe, table: pd.DataFrame, settings: Settings
) -> tuple[Evaluation, dict[str, pd.DataFrame]]:
    """Its figures, and the tables behind its plots."""
    rows = to_rows(table, model.features)
    probability = model.predict_unseen(rows.features, rows.customer)
    values = customer_values(table, settings.columns.balance_among(table), settings.retention)
    flagged = probability >= model.threshold
    plots = curves(rows.churned, probability, rows.weight)
    evaluation = Evaluation(
        metrics=measure(rows.churned, probability, rows.customer, rows.weight, model.threshold),
        importance=feature_importance(model, rows),
        profit=measure_profit(rows.churned, probability, values, settings.retention, rows.weight),
        fairness=measure_fairness(
            table, settings.columns, flagged, probability, rows.churned, rows.weight, rows.customer
        ),
        calibration=plots["calibration"].to_dict("records"),
        backtests=backtest(table, model.features, recipe, settings),
    )
    plots["profit"] = pd.DataFrame([point.model_dump() for point in evaluation.profit.curve])
    plots["importance"] = pd.DataFrame(evaluation.importance.items(), columns=["feature", "importance"])
    return evaluation, plots
