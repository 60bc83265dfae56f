"""Evidently's run over the banded columns, which gives both the distances and the page."""

import html
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from monitoring.drift.bands import Bands, Codes

if TYPE_CHECKING:
    from evidently.core.report import Snapshot

NOTHING_REMOTE = (
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; font-src data:; img-src data: blob:\">"
)


@dataclass(frozen=True)
class EvidentlyRun:
    """Evidently sees each customer's band and never a value, so its page can hold none."""

    distances: dict[str, float]
    snapshot: Snapshot

    @classmethod
    def of(cls, columns: Mapping[str, Bands], thresholds: Mapping[str, float]) -> Self:
        from evidently import DataDefinition, Dataset, Report
        from evidently.metrics import ValueDrift

        metrics = {c: ValueDrift(column=c, method="jensenshannon", threshold=thresholds[c]) for c in columns}
        reference = pd.DataFrame({c: _named(bands.reference, bands) for c, bands in columns.items()})
        current = pd.DataFrame({c: _named(bands.current, bands) for c, bands in columns.items()})
        definition = DataDefinition(categorical_columns=list(columns))
        datasets = (Dataset.from_pandas(frame, definition) for frame in (current, reference))
        snapshot = Report(list(metrics.values())).run(*datasets)
        values = {c: snapshot.metric_results[metric.metric_id].value for c, metric in metrics.items()}
        # Rounding can put a zero's square root out of reach.
        return cls({column: float(np.nan_to_num(value)) for column, value in values.items()}, snapshot)

    def page(self, preface: str) -> str:
        """Evidently writes its data into a script element unescaped, where `</script>` would end it."""
        head, rest = self.snapshot.get_html_str(as_iframe=False).split("<script>", 1)
        data, tail = rest.split("\n</script>", 1)  # JSON holds no raw line break
        head, data = head.replace("<head>", f"<head>{NOTHING_REMOTE}"), data.replace("<", r"\u003c")
        return f"{head}<script>{data}\n</script>{tail.replace('<body>', f'<body>{preface}', 1)}"


def _named(codes: Codes, bands: Bands) -> pd.Series:
    """A shorter series, as the risks of reserved customers are, ends in gaps that Evidently passes over."""
    # Numbered, since Evidently sorts by size. Escaped, since Plotly reads tags in a label.
    names = [f"{place:02}: {html.escape(label, quote=False)}" for place, label in enumerate(bands.labels, 1)]
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(names)).remove_unused_categories())
