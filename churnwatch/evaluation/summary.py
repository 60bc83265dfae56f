"""All that is measured of a candidate."""

from datetime import date

from pydantic import BaseModel

from churnwatch.evaluation.fairness import Fairness
from churnwatch.evaluation.metrics import Metrics
from churnwatch.evaluation.profit import Profit


class Backtest(BaseModel):
    as_of: date
    trained_until: date
    metrics: Metrics


class CalibrationPoint(BaseModel):
    """The churn of a tenth of the customers, ranked by risk."""

    predicted: float
    observed: float


class Evaluation(BaseModel):
    metrics: Metrics
    importance: dict[str, float]
    profit: Profit
    fairness: Fairness
    calibration: list[CalibrationPoint] = []
    backtests: list[Backtest] = []

    def headlines(self) -> dict[str, float]:
        """Flat, as `dvc metrics show` and `dvc exp show` want them."""
        metrics = self.metrics
        figures = metrics.model_dump(exclude={"intervals", "confusion", "beats_chance"}, exclude_none=True)
        for name, interval in metrics.intervals.items():
            figures |= {f"{name}_low": interval.low, f"{name}_high": interval.high}
        figures |= metrics.confusion.model_dump() | {
            "expected_maximum_profit": self.profit.expected_maximum.profit
        }
        return {name: round(figure, 6) for name, figure in figures.items()}
