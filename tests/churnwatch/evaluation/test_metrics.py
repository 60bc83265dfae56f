import numpy as np
import pytest

from churnwatch.errors import Refused
from churnwatch.evaluation.metrics import Metrics, measure


def test_weighted_figures_match_scikit_learn():
    from sklearn import metrics as reference

    random = np.random.default_rng(0)
    probability, weight = random.random(800) ** 2, random.uniform(0.5, 3, 800)
    churned, flagged = (random.random(800) < probability) * 1, probability >= 0.4
    found = measure(churned, probability, np.arange(800), weight, 0.4)
    for name in ("precision", "recall", "f1", "accuracy"):
        expected = getattr(reference, f"{name}_score")(churned, flagged, sample_weight=weight)
        assert getattr(found, name) == pytest.approx(expected)
    assert found.brier == pytest.approx(
        reference.brier_score_loss(churned, probability, sample_weight=weight)
    )
    assert found.roc_auc == pytest.approx(reference.roc_auc_score(churned, probability, sample_weight=weight))
    assert found.confusion.false_positives == reference.confusion_matrix(churned, flagged)[0, 1]
    assert found.confusion.false_negatives == reference.confusion_matrix(churned, flagged)[1, 0]
    assert all(span.low < getattr(found, name) < span.high for name, span in found.intervals.items())
    assert found.beats_chance


def test_random_scores_rarely_beat_chance():
    random, churned = np.random.default_rng(0), np.arange(300) < 60
    results = [measure(churned, random.random(300), np.arange(300), np.ones(300), 0.5) for _ in range(40)]
    assert sum(result.beats_chance for result in results) <= 1


def test_two_lucky_churners_do_not_beat_chance():
    assert not measure(np.arange(50) > 47, np.arange(50) / 50, np.arange(50), np.ones(50), 0.5).beats_chance


@pytest.mark.parametrize("label", [0, 1])
def test_one_class_has_no_ranking_figures(label):
    found = measure(np.full(30, label), np.full(30, 0.2), np.arange(30), np.ones(30), 0.5)
    assert (found.roc_auc, found.pr_auc, found.top_decile_lift, found.beats_chance) == (None,) * 3 + (False,)
    assert Metrics.model_validate_json(found.model_dump_json()) == found


def test_no_rows_are_refused():
    with pytest.raises(Refused, match="no labelled rows"):
        measure(*[np.array([])] * 4, 0.5)
