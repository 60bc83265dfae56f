import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from churnwatch.models import load_model
from churnwatch.models.tree_views import tree_picture, tree_rules
from churnwatch.training import train_model


@pytest.fixture(scope="module")
def rows(churn_rows):
    """Nulls matter here, and so does a code with too many values for a flag each."""
    rows, random = churn_rows(3000), np.random.default_rng(1)
    branch = random.integers(40, size=3000)
    more = (rows.features["noise"].isna() | (branch % 7 == 0)) & (random.random(3000) < 0.7)
    features = rows.features.assign(branch=pd.Categorical([f"b{code}" for code in branch]))
    return replace(rows, features=features, churned=rows.churned | more.to_numpy())


def meets(values, words):
    """Reads a clause as a person would."""
    if values.dtype == float:
        if words in ("missing", "not missing"):
            return values.isna() == (words == "missing")
        bounds = {word: float(bound) for word, bound in re.findall(r"(over|at most) (\S+)", words)}
        inside = values.between(bounds.get("over", -np.inf), bounds.get("at most", np.inf), "right")
        return inside | (values.isna() & words.endswith("(or missing)"))
    listed = re.sub("^(not|none of) ", "", words)
    return values.astype(object).fillna("missing").isin(re.split(", | or ", listed)) == (listed == words)


@pytest.mark.parametrize("family", ["cart", "c50", "chaid"])
def test_each_customer_meets_one_rule_and_it_gives_their_score(family, rows, quick_training, tmp_path):
    train_model(rows, quick_training(family, class_weights=True))[0].save(tmp_path)
    model = load_model(tmp_path)
    frame = rows.features.astype({"region": object, "branch": object}).round(3)
    frame.loc[:30, "region"], frame.loc[20:50, "branch"] = "unseen", "unseen"
    probability, met, rules = model.predict(frame), 0, tree_rules(model)
    for rule in rules:
        clauses, risk = re.fullmatch(r"If (.*): risk (.*?)% .*", rule).groups()
        pairs = [clause.split(" is ", 1) for clause in clauses.split(", and ")]
        inside = np.all([meets(frame[name], words) for name, words in pairs], axis=0)
        assert probability[inside] == pytest.approx(float(risk) / 100, abs=0.0006)
        met += inside
    assert (met == 1).all()
    assert all(word in " ".join(rules) for word in ("age is", "branch is", "missing"))
    assert imread(io.BytesIO(tree_picture(model))).shape[1] > 1000


def test_a_rules_share_is_of_real_customers_even_with_resampling(churn_rows, quick_training):
    rows = churn_rows(1000)
    rows = replace(
        rows, features=pd.DataFrame({"gone": (np.arange(1000) < 100) * 1.0}), churned=np.arange(1000) < 100
    )
    model, _ = train_model(rows, quick_training("cart", resampling="smote"))
    assert re.fullmatch(r"If gone is over 0.5: risk 9\d.\d% \(10.0% of customers\)", tree_rules(model)[0])


def test_labels_are_not_read_as_mathematics(rows, quick_training):
    rows = replace(rows, features=rows.features.add_prefix(r"$\nosuch{$ 年 "))
    model, _ = train_model(rows, quick_training("chaid"))
    assert tree_picture(model) == tree_picture(model)


def test_a_tree_without_splits_has_one_rule(rows, quick_training):
    model, _ = train_model(rows, quick_training("chaid", parameters={"chaid": {"min_leaf": 5000}}))
    assert tree_rules(model) == [
        f"All customers: risk {model.predict(rows.features)[0]:.1%} (100.0% of customers)"
    ]
    assert tree_picture(model).startswith(b"\x89PNG")


def test_other_models_have_no_views(rows, quick_training):
    tree, serial = (train_model(rows, quick_training(family))[0] for family in ("chaid", "two_stage"))
    for model in (serial, replace(tree, members=tree.members * 2)):
        assert tree_rules(model) is tree_picture(model) is None
