"""A support vector machine with a Gaussian kernel, in Nyström's form.

An exact one keeps thousands of customers' rows and compares each new row with them all. This one keeps a
few hundred cluster centres.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import LinearSVC

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.estimators.classifier import Classifier, as_arrays
from churnwatch.models.scorers.kernel import KernelScorer

ROWS_PER_LANDMARK = 5
# Near the boundary the squared hinge's values are half the log-odds, which matters in a blend.
LOG_ODDS_PER_MARGIN = 2.0


@dataclass(eq=False, repr=False)
class SvmClassifier(Classifier):
    strength: float
    gamma: float | None
    landmarks: int
    seed: int

    def fit(self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        rows = matrix.astype(float)
        gamma = self.gamma or 1 / rows.var(axis=0).sum()
        centres = np.unique(rows, axis=0)
        if len(centres) > (count := min(self.landmarks, max(2, len(rows) // ROWS_PER_LANDMARK))):
            clusters = KMeans(count, init="random", n_init=1, max_iter=10, random_state=self.seed)
            centres = clusters.fit(centres).cluster_centers_
        kernel = Nystroem(gamma=gamma, n_components=len(centres), random_state=self.seed).fit(centres)
        # The primal solver draws no random numbers, which liblinear would share between threads.
        machine = LinearSVC(C=1 / self.strength, dual=False, tol=1e-3, random_state=self.seed)
        machine.fit(kernel.transform(rows), churned, weight)
        self.scorer_ = KernelScorer(
            gamma=gamma,
            landmarks=kernel.components_.tolist(),
            coefficients=(LOG_ODDS_PER_MARGIN * machine.coef_[0] @ kernel.normalization_).tolist(),
            intercept=LOG_ODDS_PER_MARGIN * machine.intercept_[0],
        )
        return self
