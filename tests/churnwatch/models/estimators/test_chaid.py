import numpy as np

from churnwatch.models.families.trees import Chaid


def root(values, rates, **extra):
    """The first split, where each value has exactly its rate."""
    churned = (np.arange(200) < 200 * np.array(rates)[:, np.newaxis]).ravel()
    return (
        Chaid()
        .estimator(0, 1)
        .fit(np.repeat(values, 200)[:, np.newaxis], churned, **extra)
        .scorer_.nodes[0]
        .split
    )


def test_like_categories_merge_into_a_split_of_many_branches():
    routes = root(range(6), [0.1, 0.5, 0.9, 0.51, 0.11, 0.5], codes=[0]).routes
    assert routes[:6] == [0, 1, 2, 1, 0, 1]
    assert set(routes[6:]) == {1}, "an unseen value follows the largest branch"


def test_amounts_merge_only_with_their_neighbours():
    assert root([10, 20, 30, 40, 50], [0.1, 0.11, 0.6, 0.1, 0.1]).cuts == [20, 30]


def test_bonferronis_correction_stops_a_split_that_a_bare_test_would_make():
    assert root([0, 1], [0.2, 0.29], codes=[0])
    assert not root(range(10), [0.2] * 5 + [0.245] * 5, codes=[0])


def test_no_leaf_is_smaller_than_the_least_allowed():
    random = np.random.default_rng(0)
    matrix = np.column_stack([random.normal(size=3000), random.geometric(0.4, 3000).clip(max=20)])
    churned = matrix[:, 0] + matrix[:, 1] % 2 + random.normal(size=3000) > 1
    nodes = Chaid(min_leaf=60).estimator(0, 1).fit(matrix, churned, codes=[1]).scorer_.nodes
    assert len(nodes) > 10
    assert min(node.weight for node in nodes) >= 60
