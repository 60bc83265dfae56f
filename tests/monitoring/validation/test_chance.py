import pytest
from scipy.stats import binom

from monitoring.validation.chance import beyond_chance


@pytest.mark.parametrize("rows", [1, 20, 300, 5000])
@pytest.mark.parametrize("share", [0.001, 0.05, 0.5])
def test_luck_passes_the_bar_about_once_in_a_million(rows, share):
    passing = [hits for hits in range(rows + 1) if beyond_chance(hits / rows, rows, share, 1e9)]
    assert binom.pmf(passing, rows, share).sum() < 2e-6


def test_a_small_training_file_proves_less():
    assert beyond_chance(0.2, 5000, 0.05, 5000)
    assert not beyond_chance(0.2, 5000, 0.05, 40)
