import numpy as np
import pandas as pd
import pytest

from churnwatch.keys import hash_keys, in_sample, is_reserved


def test_the_reserve_never_changes_between_releases():
    assert hash_keys(pd.Series(["0042", "42", "A-1"])).tolist() == [
        12441728511894777052,
        12441728511894777052,
        11201492703348522816,
    ]


def test_the_reserve_and_the_sample_are_independent():
    hashes = hash_keys(pd.Series(np.arange(100_000).astype(str)))
    assert is_reserved(hashes[in_sample(hashes, 0.3)], 0.2).mean() == pytest.approx(0.2, abs=0.01)
