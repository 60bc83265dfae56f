"""C5.0, by c50py: gain ratio, splits on sets of categories, and pessimistic and global pruning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from c50py import C5Classifier

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.encoding import OTHER_CODE
from churnwatch.models.estimators.classifier import Classifier, as_arrays
from churnwatch.models.scorers.branches import BranchScorer, Description, Split

# c50py recurses once a level, and Python's stack is short.
MAX_DEPTH = 100


@dataclass(eq=False, repr=False)
class C50Classifier(Classifier):
    confidence: float
    min_leaf: int
    winnow: bool

    def fit(
        self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None, codes: Sequence[int] = ()
    ) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        tree = C5Classifier(
            cf=self.confidence,
            min_samples_leaf=self.min_leaf,
            winnow=self.winnow,
            max_depth=MAX_DEPTH,
            categorical_features=list(codes),
            infer_categorical=False,
        )
        self.scorer_ = BranchScorer.of(tree.fit(matrix.astype(float), churned, weight).tree_, _describe)
        return self


def _describe(node: Any) -> Description:
    counts = [node.class_distribution.get(label, 0.0) for label in (0, 1)]
    if node.is_leaf:
        return counts, None, []
    if node.split_type == "numeric":
        split = Split(column=node.feature_index, cuts=[node.threshold])
    else:
        routes = [int(code not in node.threshold) for code in range(OTHER_CODE + 1)]
        split = Split(column=node.feature_index, routes=routes)
    return counts, split, [node.children["left"], node.children["right"]]
