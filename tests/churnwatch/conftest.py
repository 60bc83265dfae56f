import numpy as np
import pandas as pd
import pytest

from churnwatch.settings.training import TrainingSettings
from churnwatch.training import Rows

SMALL = {"forest": {"trees": 10}, "network": {"epochs": 10}, "boosting": {"trees": 40, "learning_rate": 0.2}}


@pytest.fixture(scope="session")
def churn_rows():
    """Makes simulated rows in which age and region drive churn and `noise` does nothing."""

    def make(count=1500, seed=0):
        random = np.random.default_rng(seed)
        age, region = random.normal(45, 10, count), random.choice(["north", "south", "west"], count)
        risk = 1 / (1 + np.exp(2.2 - 0.12 * (age - 45) - (region == "south")))
        features = pd.DataFrame(
            {
                "age": age,
                "region": pd.Categorical(np.where(random.random(count) < 0.03, None, region)),
                "noise": np.where(random.random(count) < 0.1, np.nan, random.normal(size=count)),
            }
        )
        churned = (random.random(count) < risk).astype(np.int8)
        return Rows(features, churned, random.integers(2**64, size=count, dtype=np.uint64), np.ones(count))

    return make


@pytest.fixture(scope="session")
def quick_training():
    """Makes training settings with small models and no tuning."""

    def make(*families, **changes):
        return TrainingSettings(
            **{"families": families, "parameters": SMALL, "trials": 0, "folds": 2} | changes
        )

    return make
