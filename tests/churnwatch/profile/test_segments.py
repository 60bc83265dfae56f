import numpy as np
import pandas as pd

from churnwatch.profile.bands import cut
from churnwatch.profile.columns import describe_column
from churnwatch.profile.groups import Outcomes
from churnwatch.profile.segments import find_segments


def labels(frame, churned):
    outcomes = Outcomes(np.asarray(churned, float), np.ones(len(frame)))
    columns = [describe_column(name, cut(frame[name]), outcomes) for name in frame]
    return [segment.label for segment in find_segments(columns, outcomes)]


def test_it_finds_a_band_and_a_pair_and_nothing_in_noise():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(10, size=(5000, 40)).astype(float)).add_prefix("c")
    luck = random.random(5000) < 0.1
    assert labels(frame, luck) == []
    planted = luck | (frame["c30"] == 4) | ((frame["c0"] == 1) & (frame["c1"] == 2))
    assert labels(frame, planted) == ["c30 is 4", "c0 is 1, and c1 is 2"]
