import numpy as np
import pandas as pd

from churnwatch.models.arrays import sigmoid
from churnwatch.models.steps.hybrid_select import HybridSelect


def test_the_filter_drops_noise_but_not_a_bend_and_the_wrapper_drops_a_copy():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 3)), columns=["slope", "bend", "noise"])
    churned = (random.random(3000) < sigmoid((2 * frame["slope"] + frame["bend"] ** 2 - 2).to_numpy())) * 1
    frame["copy"] = frame["slope"] + random.normal(size=3000)
    step = HybridSelect.fit(frame, churned, np.ones(3000), 0, np.arange(3000))
    assert set(step.shortlist) == {"slope", "bend", "copy"}
    assert list(step.transform(frame).columns) == ["slope", "bend"]
