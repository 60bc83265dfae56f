import numpy as np
import pytest

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.settings.training import TrainingSettings
from churnwatch.training import Candidate, Trial, TrialResult
from churnwatch.training.choosing import choose


@pytest.mark.parametrize(
    ("logistic_noise", "forest_noise", "expected"),
    [
        ([1.003, 0], [1, 0], ["logistic"]),
        ([2, 0], [1, 0], ["forest"]),
        ([1, 0], [0, 1], ["forest", "logistic"]),
    ],
    ids=["a tie goes to the cheaper", "a clear lead wins", "independent errors are blended"],
)
def test_choose(logistic_noise, forest_noise, expected, churn_rows):
    rows = churn_rows(4000)
    errors = np.random.default_rng(1).normal(size=(4000, 2))

    def result(family, noise):
        log_odds = rows.churned + errors @ noise
        trial = Trial(Candidate.of(family, {}), TrainingSettings(), len(rows))
        return TrialResult(trial, [roc_auc(rows.churned, log_odds)], log_odds)

    winners, _ = choose(rows, [result("forest", forest_noise), result("logistic", logistic_noise)])
    assert sorted(winner.trial.candidate.family for winner in winners) == expected


@pytest.mark.parametrize(("small", "count"), [(True, 2), (False, 1)])
def test_only_a_small_table_blends_for_a_slight_gain(small, count, churn_rows):
    rows = churn_rows(4000)
    errors = np.random.default_rng(1).normal(size=(4000, 3))
    results = []
    for depth, noise in ((4, [1, 0, 0.2]), (6, [1, 0, -0.2])):
        log_odds = rows.churned + errors @ noise
        trial = Trial(Candidate.of("boosting", {"depth": depth}), TrainingSettings(), len(rows))
        results.append(TrialResult(trial, [roc_auc(rows.churned, log_odds)], log_odds))
    assert len(choose(rows, results, small)[0]) == count
