import numpy as np
from sklearn.svm import SVC

from churnwatch.models.families.svm import Svm


def test_it_draws_a_ring_as_an_exact_machine_does():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(2000, 2))
    churned = (np.hypot(*matrix.T) + random.normal(0, 0.2, 2000) > 1.3) * 1
    ours, exact = (model.fit(matrix[:1000], churned[:1000]) for model in (Svm().estimator(0, 1), SVC()))
    assert ours.score(matrix[1000:], churned[1000:]) > 0.88
    assert (ours.predict(matrix[1000:]) == exact.predict(matrix[1000:])).mean() > 0.97
