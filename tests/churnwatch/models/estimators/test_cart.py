import numpy as np
import pytest
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from churnwatch.models.estimators.cart import PRICES, pruned_errors
from churnwatch.models.families.trees import Cart


def noisy_step(count, seed=0):
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(count, 3)).astype("f4")
    return matrix, (random.random(count) < np.where(matrix[:, 0] > 0, 0.8, 0.1)) * 1


def leaves(family, *table, **extra):
    return sum(not node.split for node in clone(family.estimator(0, 1)).fit(*table, **extra).scorer_.nodes)


def test_pre_pruning_stops_early_and_post_pruning_comes_near_the_true_two_leaves():
    table = noisy_step(1000)
    assert leaves(Cart(pruning="none"), *table) > 100
    assert leaves(Cart(pruning="pre", depth=3, min_leaf=1), *table) in range(6, 9)
    assert leaves(Cart(pruning="post"), *table) in (2, 3)


def test_a_customers_repeated_rows_do_not_talk_post_pruning_into_a_full_tree():
    table = [np.repeat(part, 5, axis=0) for part in noisy_step(300)]
    assert leaves(Cart(), *table) > 30
    assert leaves(Cart(), *table, folds=np.arange(1500) // 5 % 5) == 2


def test_one_pass_gives_the_errors_of_scikit_learns_pruned_trees():
    table, (matrix, churned), weight = noisy_step(400), noisy_step(200, 1), np.linspace(1, 2, 200)
    errors = pruned_errors(DecisionTreeClassifier(random_state=0).fit(*table), matrix, churned, weight)
    for price, error in zip(PRICES[::5], errors[::5], strict=True):
        risk = DecisionTreeClassifier(ccp_alpha=price, random_state=0).fit(*table).predict_proba(matrix)[:, 1]
        assert error == pytest.approx(weight @ (risk - churned) ** 2)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_stored_tree_classifies_as_scikit_learns_does(criterion):
    table, new = noisy_step(400), noisy_step(400, 1)[0]
    ours = Cart(criterion=criterion, pruning="pre", depth=5, min_leaf=15).estimator(0, 1).fit(*table)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=5, min_samples_leaf=15, random_state=0)
    assert ours.predict_proba(new) == pytest.approx(theirs.fit(*table).predict_proba(new), abs=1 / 16)
