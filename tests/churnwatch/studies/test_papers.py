import pytest

from churnwatch.studies.papers import STUDIES
from churnwatch.training import Candidate


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_every_declaration_is_sound(study):
    keys = {variant.key for variant in study.variants}
    assert len(keys) == len(study.variants)
    for variant in study.variants:
        assert Candidate.of(variant.family, variant.parameters).build()
        assert all(metric in study.metrics and 0 < x < 1 for metric, x in variant.published.items())
    for claim in study.claims:
        assert {claim.winner, *claim.rivals} <= keys
        assert claim.metric in study.metrics
    assert study.shown in {None, *keys}


def test_the_sweep_is_the_papers():
    assert len(STUDIES["hyperparameters"].variants) == 2 * (9 + 17 + 6)
