"""A simulated bank's workspace as release 0.1.0 left it, and what that release made of the next month."""

import json
import shutil
import tarfile
from datetime import date
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

from churnwatch.scoring.explanation import explain_customer
from tests.workspaces import Site

DOCUMENTED = {
    "churnwatch.reading": ["read_table"],
    "churnwatch.models.tree_views": ["tree_rules", "tree_picture"],
    "churnwatch.models.families": ["FAMILIES"],
    "churnwatch.models.families.family": ["Family"],
    "churnwatch.models.scorers.linear": ["LinearScorer"],
    "churnwatch.simulation": ["Bank", "Scenario", "write_macro", "write_month"],
}


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("release-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Site(tmp_path / "workspace")


def test_it_explains_its_scores_as_it_did(old, tmp_path):
    for expected in json.loads((tmp_path / "expected/explanations.json").read_text()):
        found = explain_customer(old.workspace, expected["customer_id"], None).model_dump(mode="json")
        assert found["contributions"] == pytest.approx(expected.pop("contributions"))
        if expected["status"] != "listed":  # only a list's reasons were issued; others are worded when asked
            del expected["reasons"], expected["action"]
        assert {key: found[key] for key in expected} == expected


def test_its_next_month_has_the_same_scores_list_cool_off_and_control_group(old, tmp_path, unorchestrated):
    shutil.copytree(tmp_path / "next", old.workspace.inbox, dirs_exist_ok=True)
    (cycle,) = old.run()
    assert (cycle.as_of, cycle.verdict, cycle.champion) == (date(2025, 11, 30), "stable", "v1")
    ranked = ["customer_id", "rank", "churn_probability", "expected_gain"]
    for path, columns in ((cycle.scores, ["customer_id", "churn_probability"]), (cycle.call_list, ranked)):
        expected = old.table(tmp_path / "expected" / Path(path).name)
        pd.testing.assert_frame_equal(old.table(path)[columns], expected[columns])
    arms = pd.read_parquet(tmp_path / "expected/calls.parquet")
    assert (arms["drawn_on"] < arms["as_of"]).any()
    pd.testing.assert_frame_equal(
        pd.read_parquet(old.workspace.store / "calls/2025-11-30.parquet")[arms.columns], arms
    )


def test_it_trains_through_its_own_dvc_yaml(old):
    stages = (old.root / "dvc.yaml").read_text()
    assert old.json("train")["model"] == "v2"
    assert (old.root / "dvc.yaml").read_text() == stages


def test_its_prefect_yaml_names_flows_that_take_no_arguments(old):
    for deployment in YAML(typ="safe").load(old.root / "prefect.yaml")["deployments"]:
        module, _, name = deployment["entrypoint"].rpartition(".")
        assert not getattr(import_module(module), name).parameters.required


@pytest.mark.parametrize("module", DOCUMENTED)
def test_the_names_that_its_docs_showed_still_import(module):
    assert [name for name in DOCUMENTED[module] if not hasattr(import_module(module), name)] == []
