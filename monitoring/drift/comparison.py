"""An extract beside a model version's reference, with everything that isn't the customers held still."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from churnwatch.evaluation.unseen import predict_unseen
from churnwatch.features.spec import FeatureSpec
from churnwatch.features.trends import TREND_PREFIX
from churnwatch.history.history import customer_hashes
from churnwatch.keys import HASH
from churnwatch.macro import MACRO_PREFIX
from churnwatch.models import ChurnModel
from churnwatch.models.arrays import Floats
from churnwatch.store.challenges import Challenge
from churnwatch.store.versions import Version, open_version, require_champion
from churnwatch.workspace import Workspace
from monitoring.drift.verdict import Compared, DriftTest
from monitoring.validation.contract import Contract

ENOUGH_UNSEEN = 300


@dataclass(frozen=True)
class Comparer:
    """Customers who are like those on which the champion last held its own are no news."""

    model: ChurnModel
    spec: FeatureSpec
    test: DriftTest
    reference: pd.DataFrame
    held_its_own: tuple[date, pd.DataFrame] | None = None  # the reference of the last challenger that lost

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        champion = require_champion(workspace)
        importance = column_importance(champion.evaluation.importance, champion.spec)
        test = DriftTest(Contract.stored_in(champion), importance, workspace.settings.drift)
        return cls(champion.model, champion.spec, test, champion.reference, _last_beaten(workspace, champion))

    def compare(self, features: pd.DataFrame) -> Compared:
        """`features` are those of a random sample of an extract."""
        current = features.assign(**{HASH: customer_hashes(features, self.spec)})
        compared = self._against(self.reference, current)
        if compared.drift.verdict != "drift" or not self.held_its_own:
            return compared
        day, reference = self.held_its_own
        compared = self._against(reference, current)
        note = (
            f"The customers are compared with those of {day}. They had changed by then, but a "
            "retrained model did no better on them than the live one."
        )
        return replace(compared, drift=compared.drift.model_copy(update={"since": day}), notes=[note])

    def _against(self, reference: pd.DataFrame, current: pd.DataFrame) -> Compared:
        fixed = _held_fixed(reference, current, self.model, self.spec)
        before, after = (self._risks(rows.assign(**fixed)) for rows in (reference, current))
        return self.test.run(reference, current, (before, after))

    def _risks(self, rows: pd.DataFrame) -> Floats:
        """A model is surer of customers that it has seen, which would pass for drift."""
        risks = predict_unseen(self.model, self.spec, rows)
        unseen = risks[~np.isnan(risks)]
        return unseen if len(unseen) >= min(ENOUGH_UNSEEN, len(rows)) else self.model.predict(rows)


def _last_beaten(workspace: Workspace, champion: Version) -> tuple[date, pd.DataFrame] | None:
    for challenge in reversed(workspace.ledger.all(Challenge, against=champion.name, outcome="rejected")):
        if challenge.version and challenge.comparison and challenge.comparison.roc_auc:
            version = open_version(workspace, challenge.version)
            if not (version.is_whole and version.has_reference):
                continue
            is_newer = version.manifest.labelled[-1] > champion.manifest.labelled[-1]
            if is_newer and set(champion.reference) <= set(version.reference):
                return version.manifest.labelled[-1], version.reference
    return None


def column_importance(importance: dict[str, float], spec: FeatureSpec) -> dict[str, float]:
    """A trend or a ratio leans on the columns that it is made from."""
    shares: defaultdict[str, float] = defaultdict(float)
    for feature, share in importance.items():
        sources: tuple[str, ...] = (feature,)
        if feature.startswith(TREND_PREFIX):
            sources = (feature.split(":", 2)[2],)
        elif feature.startswith("ratio:"):
            sources = spec.features.ratios[feature.removeprefix("ratio:")]
        for column in sources:
            shares[column] += share / len(sources)
    return dict(shares)


def _held_fixed(
    reference: pd.DataFrame, current: pd.DataFrame, model: ChurnModel, spec: FeatureSpec
) -> dict[str, object]:
    """Macro changes, what moves with the calendar, and trends for which one side has no history."""
    fixed: dict[str, object] = {}
    for feature in model.features:
        if feature.startswith(MACRO_PREFIX) or feature in spec.columns.moving_with_calendar:
            known = reference[feature].dropna().sort_values()
            fixed[feature] = known.iloc[len(known) // 2] if len(known) else np.nan
        elif feature.startswith(TREND_PREFIX) and not (reference[feature].any() and current[feature].any()):
            fixed[feature] = 0.0
    return fixed
