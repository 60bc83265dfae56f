import pytest

from churnwatch.errors import Refused
from churnwatch.promotion.head_to_head import compare_versions
from tests.faults import drop_a_month_that_retrains


def test_two_versions_get_the_gates_figures_in_either_order(site):
    drop_a_month_that_retrains(site)
    gate = site.train().comparison
    found, turned = compare_versions(site.workspace, "v1", "v2"), compare_versions(site.workspace, "v2", "v1")
    assert found.customers == turned.customers == gate.customers
    assert (found.roc_auc.first, found.roc_auc.second) == (gate.roc_auc.champion, gate.roc_auc.challenger)
    assert turned.roc_auc.first == pytest.approx(found.roc_auc.second)
    assert "Model v2 ranks customers clearly better" in found.sentence == turned.sentence


@pytest.mark.parametrize(("second", "cause"), [("v1", "two different"), ("../v1", "There is no model")])
def test_a_wrong_name_is_refused(site, second, cause):
    with pytest.raises(Refused, match=cause):
        compare_versions(site.workspace, "v1", second)
