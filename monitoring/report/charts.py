"""Charts as PNG, which every mail program shows. They are drawn to be legible at a phone's width."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import DateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from churnwatch.evaluation.profit import Profit
from churnwatch.evaluation.summary import CalibrationPoint
from churnwatch.retention.outcome import Figure as Estimated
from monitoring.drift import ColumnDrift
from monitoring.report.view import Month

GREY, BLUE, ORANGE = "#a9b4c0", "#1f5fa8", "#c2571a"
MOST_BANDS = 12
STYLE = {
    "font.size": 10,
    "text.parse_math": False,  # "$60K - $80K" is a category, not a formula
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
}


@dataclass
class Chart:
    title: str
    png: bytes = b""


@contextmanager
def drawing(chart: Chart, height: float = 2.7) -> Iterator[Axes]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore")  # a missing glyph's warning would quote the label
        figure = Figure((4.6, height), layout="constrained")
        axes = figure.subplots()
        yield axes
        if axes.get_legend_handles_labels()[0]:
            figure.legend(loc="outside upper center", ncols=3, columnspacing=1, handlelength=1.4)
        buffer = BytesIO()
        figure.savefig(buffer, format="png", dpi=180, metadata={"Software": None})
    chart.png = buffer.getvalue()


def shift_chart(title: str, drift: ColumnDrift) -> Chart:
    shown = np.sort(np.argsort(-np.maximum(drift.before, drift.after), kind="stable")[:MOST_BANDS])
    rows = np.arange(len(shown))
    with drawing(chart := Chart(title), 0.9 + 0.26 * len(shown)) as axes:
        axes.barh(rows - 0.2, np.take(drift.before, shown), 0.4, color=GREY, label="Before")
        axes.barh(rows + 0.2, np.take(drift.after, shown), 0.4, color=BLUE, label="Now")
        axes.set_yticks(rows, [_short(drift.labels[band]) for band in shown])
        axes.invert_yaxis()
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return chart


def health_chart(months: list[Month]) -> Chart:
    days = [month.issue.as_of for month in months]
    measured = [
        m.measurement.metrics.base_rate if m.measurement and m.measurement.metrics else np.nan for m in months
    ]
    expected = [month.issue.expected_churn for month in months]
    with drawing(chart := Chart("Share of customers who leave, by extract")) as axes:
        axes.plot(days, expected, "o--", color=BLUE, markersize=4, label="Estimated")  # type: ignore[arg-type]
        if np.isfinite(measured).any():
            axes.plot(days, measured, "o-", color=ORANGE, markersize=4, label="Measured")  # type: ignore[arg-type]
        axes.set_ylim(0, 1.25 * np.nanmax([*expected, *measured]))
        axes.set_xticks(days[:: -(-len(days) // 5)])  # type: ignore[arg-type]
        axes.xaxis.set_major_formatter(DateFormatter("%b\n%Y"))  # type: ignore[no-untyped-call]
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return chart


def profit_chart(profit: Profit) -> Chart:
    shares = [point.share_called for point in profit.curve]
    with drawing(chart := Chart("Profit for each 1,000 customers, by the share called")) as axes:
        axes.plot(shares, [point.by_gain for point in profit.curve], color=BLUE, label="By gain")
        axes.plot(shares, [point.by_probability for point in profit.curve], color=ORANGE, label="By risk")
        axes.plot(shares, [point.at_random for point in profit.curve], "--", color=GREY, label="At random")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return chart


def calibration_chart(points: list[CalibrationPoint]) -> Chart:
    predicted, observed = [point.predicted for point in points], [point.observed for point in points]
    most = 1.05 * max(*predicted, *observed)
    with drawing(chart := Chart("Predicted and actual churn, for each tenth of the customers"), 3.4) as axes:
        axes.plot([0, most], [0, most], "--", color=GREY, label="Exactly right")
        axes.plot(predicted, observed, "o-", color=BLUE, markersize=4, label="This model")
        axes.set(xlabel="Predicted", ylabel="Actual", xlim=(0, most), ylim=(0, most))
        axes.locator_params(nbins=5)  # more labels would run into each other
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return chart


def interval_chart(title: str, figures: dict[str, Estimated]) -> Chart:
    """An interval that is mostly noise is grey, and has no point."""
    with drawing(chart := Chart(title), 0.7 + 0.32 * len(figures)) as axes:
        axes.axvline(0, color="black", linewidth=0.8)
        for row, figure in enumerate(figures.values()):
            colour = GREY if figure.value is None else BLUE
            axes.hlines(row, figure.low, figure.high, color=colour, linewidth=4)
            if figure.value is not None:
                axes.plot(figure.value, row, "o", color=ORANGE)
        axes.set_yticks(range(len(figures)), map(_short, figures))
        axes.set_ylim(len(figures) - 0.5, -0.5)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return chart


def _short(label: str) -> str:
    return label if len(label) <= 24 else f"{label[:23]}…"
