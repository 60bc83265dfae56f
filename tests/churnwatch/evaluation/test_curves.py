import numpy as np
import pytest

from churnwatch.evaluation.curves import curves
from churnwatch.evaluation.ranking import roc_auc


def test_small_tables_keep_the_shape_of_the_curves():
    random = np.random.default_rng(0)
    probability = random.random(20_000)
    churned = random.random(20_000) < probability
    tables = curves(churned, probability, np.ones(20_000))
    roc, calibration = tables["roc"], tables["calibration"]
    assert max(map(len, tables.values())) <= 201
    area = np.trapezoid(roc["true_positive_rate"], roc["false_positive_rate"])
    assert area == pytest.approx(roc_auc(churned, probability), abs=1e-3)
    assert tables["gains"].iloc[[0, -1]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert tables["precision_recall"]["precision"].iloc[-1] == pytest.approx(churned.mean())
    assert np.allclose(calibration["predicted"], calibration["observed"], atol=0.03)


def test_one_class_gives_no_undefined_points():
    tables = curves(np.zeros(5), np.arange(5) / 5, np.ones(5))
    assert all(np.isfinite(table).all(axis=None) for table in tables.values())
