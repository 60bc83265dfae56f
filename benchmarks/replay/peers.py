"""Other ways to decide when to retrain, over the product's own features and training."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from benchmarks.replay.models import Models
from benchmarks.replay.worlds import Result, World
from churnwatch.features.spec import FeatureSpec
from churnwatch.history.training_table import (
    build_reference,
    build_table,
    feature_names,
    to_rows,
    window,
)
from churnwatch.models import ChurnModel
from churnwatch.store.challenges import Attempt


@dataclass
class Trained:
    attempt: Attempt
    model: ChurnModel
    spec: FeatureSpec
    reference: pd.DataFrame


@dataclass
class Peers:
    """Policies that train on the same data get the same model, so each is trained once."""

    world: World
    models: Models
    trained: dict[tuple[date, ...], Trained] = field(default_factory=dict)
    rows: dict[date, pd.DataFrame] = field(default_factory=dict)

    @property
    def sound(self) -> frozenset[date]:
        return frozenset(self.world.extracts) - self.world.broken

    def train(self, day: date, good: frozenset[date]) -> Trained:
        settings, history = self.world.settings, self.world.known_on(day, good)
        if (labelled := tuple(history.labelled_dates())) not in self.trained:
            spec = FeatureSpec.of(settings)
            ages = window(history, settings.history.extracts)
            for then in ages.keys() - self.rows.keys():
                self.rows[then] = history.labelled_rows(then, spec)
            months = {age: self.rows[then] for then, age in ages.items()}
            table, spec = build_table(months, spec, settings.history)
            rows = to_rows(table, feature_names(table, spec), favour_recent=True)
            model = self.models.for_peer(rows, settings.training)
            self.trained[labelled] = Trained(
                self.attempt(day, good), model, spec, build_reference(history, spec)
            )
        return self.trained[labelled]

    def attempt(self, day: date, good: frozenset[date]) -> Attempt:
        labelled = self.world.known_on(day, good).labelled_dates()
        return Attempt(cutoff=day, labelled=dict.fromkeys(labelled, ""), settings="")

    def features(self, day: date, live: Trained, good: frozenset[date]) -> pd.DataFrame:
        return self.world.known_on(day, good).features(self.world.extracts[day], day, live.spec)

    def replay(self, wants: Callable[[date, Trained], bool]) -> Result:
        """It is told which extracts are broken, and puts every new model live."""
        result, live = Result(), self.train(self.world.months[0], self.sound)
        for day in sorted(self.sound & set(self.world.months)):
            if wants(day, live) and not self.attempt(day, self.sound).within(live.attempt):
                live = self.train(day, self.sound)
                result.retrainings = result.promotions = result.retrainings + 1
            result.caught[day] = self.world.caught(
                day, live.model.predict(self.features(day, live, self.sound))
            )
        return result

    def evidently_alarms(self, day: date, live: Trained) -> bool:
        from evidently import Report
        from evidently.metrics import DriftedColumnsCount

        inputs = live.spec.columns.inputs
        report = Report([DriftedColumnsCount()]).run(self.world.extracts[day][inputs], live.reference[inputs])
        return bool(report.dict()["metrics"][0]["value"]["share"] >= 0.5)
