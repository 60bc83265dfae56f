import subprocess
import sys

import pandas as pd
import pytest

from churnwatch import Refused, Workspace
from tests.workspaces import customers


def test_a_frame_gets_the_scores_and_reasons_that_its_file_gets_in_a_cycle(site):
    frame = customers(0).assign(Logins=customers(1)["Logins"])
    site.drop("2026-02", frame)
    (cycle,) = site.run()
    explained = site.workspace.predictor().explain(frame).set_index("customer_id")
    issued, listed = (site.table(path).set_index("customer_id") for path in (cycle.scores, cycle.call_list))
    pd.testing.assert_series_equal(explained["churn_probability"], issued["churn_probability"])
    topics = [table["reason_1"].fillna("").str[:3] for table in (explained.loc[listed.index], listed)]
    assert (topics[0] == topics[1]).mean() > 0.95


def test_once_loaded_it_does_not_scan_the_inbox(site, monkeypatch):
    predictor = site.workspace.predictor("v1")
    monkeypatch.delattr(Workspace, "scan")
    assert len(predictor.score(customers(1, 5), as_of="2026-02")) == 5


def test_the_index_the_order_of_columns_and_their_spelling_change_nothing(site):
    predictor, frame = site.workspace.predictor(), customers(1, 20)
    expected = predictor.score(frame)["churn_probability"].tolist()
    for same in (
        frame.set_index("Client No"),
        frame.rename(columns=str.lower).iloc[:, ::-1],
        frame.astype(str),
    ):
        assert predictor.score(same)["churn_probability"].tolist() == expected
    assert predictor.explain(frame[:0]).empty


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda frame: frame.drop(columns=["Age", "Client No"]), "lacks Client No, Age"),
        (lambda frame: frame.assign(Balance="plenty"), "Balance must hold numbers"),
        (lambda frame: frame.assign(Age=pd.Timestamp("1980-01-01")), "Age"),
        (lambda frame: frame.assign(Region=range(20)), "Region must hold its categories"),
    ],
)
def test_a_missing_column_or_one_of_the_wrong_kind_is_named(site, damage, message):
    with pytest.raises(Refused, match=message):
        site.workspace.predictor().score(damage(customers(1, 20)))


def test_an_unknown_version_is_refused(site):
    with pytest.raises(Refused, match="no model v9"):
        site.workspace.predictor("v9")


def test_scoring_loads_no_orchestrator_and_no_tensorflow(site):
    program = (
        "import sys, pandas, churnwatch; workspace = churnwatch.Workspace.open(sys.argv[1]);"
        "workspace.predictor().score(pandas.read_csv(next(workspace.inbox.iterdir())));"
        "print({'prefect', 'dvc', 'tensorflow', 'keras'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, site.root], text=True) == "set()\n"
