"""A model version with all that it needs to score. The API, the commands and the cycle all use it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.dates import as_date
from churnwatch.errors import Refused
from churnwatch.history.history import History
from churnwatch.history.known_files import validated_before
from churnwatch.history.loading import current_macro, load_history
from churnwatch.keys import KEY, KeyHashes
from churnwatch.macro import MACRO_PREFIX
from churnwatch.models.arrays import Floats
from churnwatch.retention.reasons import Typical, give_reasons, typical_values
from churnwatch.scoring.frames import rows_of
from churnwatch.settings.params import Settings
from churnwatch.store.erasures import load_erasures
from churnwatch.store.versions import Version, require_champion, require_version
from churnwatch.workspace import Workspace


@dataclass(frozen=True)
class Predictor:
    """Get one from `Workspace.predictor`. It knows the inbox and the macro series as they were then."""

    version: Version
    settings: Settings
    history: History  # the good extracts, for trends, and the macro series
    newest: date
    notes: list[str]  # where the macro series came from
    erasures: KeyHashes

    def score(self, frame: pd.DataFrame, as_of: date | str | None = None) -> pd.DataFrame:
        """`customer_id` and `churn_probability` for each row of a table that is laid out like an extract.

        `as_of` is the day that the rows describe; by default, that of the newest extract.

        >>> predictor = Workspace.open(bank).predictor()
        >>> scores = predictor.score(customers)
        >>> list(scores.columns), scores.index.equals(customers.index)
        (['customer_id', 'churn_probability'], True)
        >>> predictor.score(customers.drop(columns="Balance"))
        Traceback (most recent call last):
        churnwatch.errors.Refused: The table lacks Balance, which model v1 needs.
        """
        return self._scores(self._features_of(frame, as_of)).set_axis(frame.index)

    def explain(self, frame: pd.DataFrame, as_of: date | str | None = None) -> pd.DataFrame:
        """As `score`, with up to three reasons in words and a suggested action.

        >>> list(Workspace.open(bank).predictor().explain(customers[:5]).columns)
        ['customer_id', 'churn_probability', 'reason_1', 'reason_2', 'reason_3', 'action']
        """
        features = self._features_of(frame, as_of)
        return self._scores(features).join(self.reasons(features)).set_axis(frame.index)

    def features(self, rows: pd.DataFrame, as_of: date) -> pd.DataFrame:
        """An extract's rows, with the derived features beside their own columns."""
        return self.history.features(rows, as_of, self.version.spec)

    def probabilities(self, rows: pd.DataFrame, as_of: date) -> Floats:
        """In partitions, so that the features of a large extract are never all in memory."""
        size = self.settings.compute.partition_rows
        parts = (self.features(rows[start : start + size], as_of) for start in range(0, len(rows) or 1, size))
        return np.concatenate([self.predict(part) for part in parts])

    def predict(self, features: pd.DataFrame) -> Floats:
        """Return each row's probability. It is missing for a customer who has been erased."""
        return np.where(self.erasures.contains(features[KEY]), np.nan, self.version.model.predict(features))

    def reasons(self, features: pd.DataFrame, typical: Typical | None = None) -> pd.DataFrame:
        """Against what is `typical`; by default, of the customers whom the model learned from."""
        model, columns = self.version.model, self.version.spec.columns
        reasons = give_reasons(
            features, model.explain(features), typical or self._typical, columns, self.settings.retention
        )
        reasons.loc[self.erasures.contains(features[KEY])] = ""
        return reasons

    @cached_property
    def _typical(self) -> Typical:
        return typical_values(self.version.reference[self.version.model.features])

    def _features_of(self, frame: pd.DataFrame, as_of: date | str | None) -> pd.DataFrame:
        day = as_date(as_of) if as_of else self.newest
        return self.features(rows_of(frame, day, self.version, self.settings), day)

    def _scores(self, features: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"customer_id": features[KEY], "churn_probability": self.predict(features)})


def load_predictor(workspace: Workspace, name: str | None = None, macro: Path | None = None) -> Predictor:
    """`macro` holds the series that a cycle has refreshed. Without it they are refreshed here, if needed."""
    version = require_version(workspace, name) if name else require_champion(workspace)
    needed = {f.removeprefix(MACRO_PREFIX) for f in version.model.features if f.startswith(MACRO_PREFIX)}
    series: pd.DataFrame | None = None
    notes: list[str] = []
    if needed:
        series, notes = (pd.read_parquet(macro), []) if macro else current_macro(workspace)
        if lacking := sorted(needed - set(series["series"])):
            raise Refused(
                f"Model {version.name} uses the macro series {', '.join(lacking)}, which have no values. "
                "Set FRED_API_KEY, or put their files in macro.folder."
            )
    inbox = workspace.scan(remember=False)
    history = load_history(
        workspace, validated_before(workspace, inbox, date.max), version.spec.columns, series
    )
    newest = max(inbox.newest_by_date(), default=version.manifest.cutoff)
    return Predictor(version, workspace.settings, history, newest, notes, load_erasures(workspace))
