"""What a model family declares."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import JsonValue

from churnwatch.settings.section import Section

if TYPE_CHECKING:
    from churnwatch.models.scorers.scorer import Scorer


class Family(Section):
    """A kind of model. Its fields are the parameters that a user may fix."""

    title: ClassVar[str]
    # Rank by the cost of scoring: the lowest wins a tie.
    cost: ClassVar[int]
    # Whether numbers are standardised first. Trees see them in their own units.
    scaled: ClassVar[bool] = True
    # Whether a category comes as one column of codes, in place of a flag for each value.
    coded: ClassVar[bool] = False
    # A family that is slow or hungry on large tables is fitted on a sample of this many rows.
    max_rows: ClassVar[int | None] = None
    # A family whose library takes seconds to import is screened while the others are tuned.
    slow_to_start: ClassVar[bool] = False
    # Whether the folds' fits of a small table, merged by `Scorer.mean_of`, beat one fit on all of it.
    gains_by_averaging: ClassVar[bool] = False
    # Changes to the defaults that tuning tries, the most promising first.
    variations: ClassVar[tuple[dict[str, JsonValue], ...]] = ()

    @abstractmethod
    def estimator(self, seed: int, threads: int) -> Any:
        """An unfitted scikit-learn classifier that takes `sample_weight`.

        Its `fit` may also ask for `codes`, the columns that hold categories' codes, and for `folds`, each
        row's inner fold, which keeps a customer's rows together.
        `threads` may change its speed, never its result.
        """

    def freeze(self, fitted: Any) -> Scorer:
        """The fitted estimator in the form that is stored and scored."""
        scorer: Scorer = fitted.scorer_
        return scorer

    def for_shape(self, rows: int, width: int) -> Self:
        """These parameters, for a matrix of this many rows and columns."""
        return self

    def enlarged(self, growth: float) -> Self:
        """These parameters, for `growth` times the rows that they were tuned on."""
        return self
