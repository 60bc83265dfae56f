"""The documented options and JSON keys of the commands that work in a workspace."""

import getpass
import shlex
from configparser import ConfigParser
from datetime import date
from importlib.metadata import version

import pandas as pd
import pytest

from churnwatch.retention.opt_outs import opted_out
from tests.workspaces import SCRIPTS, customers


def test_version_option_prints_release(churnwatch):
    assert churnwatch("--version").out == f"churnwatch {version('churnwatch')}\n"


def test_approve_compare_rollback_are_recorded_with_actor(site, run_json, churnwatch):
    site.set(training={"families": ["cart"]}).train()
    comparison = run_json("compare", "v1", "v2")["roc_auc"]
    assert comparison["low"] < comparison["second"] - comparison["first"] < comparison["high"]
    assert run_json("approve", "v2", "--reason", "Simpler", "--by", "Ada") == {"champion": "v2"}
    assert "live already" in run_json("approve", "v2", "--reason", "Again", exit_code=2)["error"]
    assert run_json("rollback", "--reason", "Doubts") == {"champion": "v1"}
    assert [
        (entry["action"], entry["who"], entry["why"]) for entry in run_json("status")["promotions"][1:]
    ] == [
        ("approve", "Ada", "Simpler"),
        ("rollback", getpass.getuser(), "Doubts"),
    ]
    assert "approve: v2 live" in churnwatch("status").out


def test_accept_row_fall_beyond_setting_is_recorded_with_actor(site, run_json):
    site.set(inbox={"max_row_fall": 0.05}).drop("2026-02", customers(1, 2700))
    assert site.outcomes() == [("broken", "quarantined")]
    assert "10% fewer" in run_json("status")["notes"][0]
    accepted = run_json("accept", "2026-02", "--reason", "Branch sold", "--by", "Ada")
    assert accepted["accepted"] == "customers_2026-02.csv"
    assert [(entry["who"], entry["why"]) for entry in run_json("status")["acceptances"]] == [
        ("Ada", "Branch sold")
    ]


def test_opt_in_key_or_file_lifts_only_those_customers(site, run_json):
    site.drop("do_not_contact_a.csv", pd.DataFrame({"Client No": ["00100001", "00100002"]}))
    site.drop("do_not_contact_b.csv", pd.DataFrame({"Client No": ["00100003", "00100004"]}))
    assert "nothing was lifted" in run_json("opt-in", "100009", "--reason", "Consent", exit_code=2)["error"]
    assert run_json("opt-in", "100001", "--reason", "Consent", "--by", "Ada") == {"lifted": 1}
    assert run_json("opt-in", "--file", "do_not_contact_b.csv", "--reason", "Wrong file") == {"lifted": 2}
    keys = pd.Series([f"10000{number}" for number in range(1, 5)])
    assert opted_out(site.workspace, keys, date(2026, 2, 28)).tolist() == [False, True, False, False]


def test_preview_follows_retention_settings(site, run_json):
    site.drop("2026-02", extract := customers(1))
    site.set(
        retention={"base_value": 40, "margin": 0.01, "lifetime_years": 2, "discount_rate": 0}
        | {"save_rate": 0.5, "contact_cost": 3, "medium_risk": 0.5, "high_risk": 0.6}
        | {"adviser_column": "Region", "adviser_capacity": 20, "adviser_capacities": {"West": 5}}
        | {"actions": {}, "default_action": "Send a letter", "carry": ["Surname"]}
    )
    calls = site.table(run_json("preview")["call_list"])
    source, probability = extract.set_index("Client No").loc[calls["customer_id"]], calls["churn_probability"]
    value = 2 * (40 + 0.01 * source["Balance"].to_numpy())
    assert calls["customer_value"].to_numpy() == pytest.approx(value, abs=0.01)
    assert calls["value_at_risk"].to_numpy() == pytest.approx(probability * value, rel=0.002)
    assert calls["expected_gain"].to_numpy() == pytest.approx(probability * value * 0.5 - 3, rel=0.002)
    tiers = pd.cut(probability, [0, 0.5, 0.6, 1], right=False, labels=["low", "medium", "high"])
    assert calls["risk_tier"].tolist() == tiers.tolist() and tiers.nunique() == 3
    assert calls["assigned_to"].value_counts().to_dict() == {"North": 20, "South": 20, "West": 5}
    assert calls["Surname"].tolist() == source["Surname"].tolist()
    assert set(calls["action"]) == {"Send a letter"}


def test_score_writes_every_row_in_order(site, run_json, tmp_path):
    (rows := customers(1, 300)[::-1]).to_csv(tmp_path / "rows.csv", index=False)
    result = run_json("score", tmp_path / "rows.csv", "--out", tmp_path / "scores.csv", "--as-of", "2026-02")
    scores, expected = site.table(result["out"]), site.workspace.predictor().score(rows)
    assert (result["rows"], scores["customer_id"].tolist()) == (300, rows["Client No"].tolist())
    assert scores["churn_probability"].to_numpy() == pytest.approx(expected["churn_probability"], abs=1e-4)


@pytest.mark.parametrize(
    "name", ["params.yaml", "data/store/ledger.sqlite", "data/reports/2026-01-31/scores.csv"]
)
def test_score_out_onto_workspace_file_is_refused(site, churnwatch, name):
    before = (site.root / name).read_bytes()
    churnwatch("score", next(site.workspace.inbox.iterdir()), "--out", name, exit_code=2)
    assert (site.root / name).read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["serve"], ["serve"]),
        (
            ["api", "--host", "127.0.0.2", "--port", "8443", "--certificate", "/etc/my keys/api.pem"],
            ["api", "--host", "127.0.0.2", "--port", "8443", "--certificate", "/etc/my keys/api.pem"],
        ),
    ],
)
def test_systemd_option_prints_unit_for_same_command(site, churnwatch, arguments, expected):
    unit = ConfigParser(interpolation=None)
    unit.read_string(churnwatch(*arguments, "--systemd").out)
    assert shlex.split(unit["Service"]["ExecStart"]) == [str(SCRIPTS / "churnwatch"), *expected]
    assert (unit["Service"]["WorkingDirectory"], unit["Service"]["User"]) == (
        str(site.root),
        getpass.getuser(),
    )


def test_run_small_extract_with_no_profitable_call_says_so(site, run_json):
    site.set(retention={"contact_cost": 10**6}, inbox={"max_row_fall": 1}).drop("2026-02", customers(1, 150))
    (cycle,) = site.run()
    assert (cycle.verdict, len(site.table(cycle.scores)), len(site.table(cycle.call_list))) == (
        "too_few_rows",
        150,
        0,
    )
    assert "Nobody who may be called is worth the cost" in " ".join(site.text(cycle).split())
    assert run_json("explain", "100001")["status"] == "negative gain"
    assert run_json("explain", "1", "--as-of", "2026-01")["as_of"] == "2026-01-31"


def test_preview_opt_outs_that_name_nearly_everyone_are_refused(site, run_json):
    site.drop("do_not_contact.csv", customers(0)[["Client No"]])
    assert "name 100% of the customers" in run_json("preview", exit_code=2)["error"]


def test_preview_store_without_its_opt_outs_is_refused(site, run_json):
    site.drop("do_not_contact.csv", pd.DataFrame({"Client No": ["00000001", "00000002"]}))
    run_json("opt-in", "1", "--reason", "Consent")
    (site.workspace.store / "opt_outs.parquet").unlink()
    assert "lost its opt-outs" in run_json("preview", exit_code=2)["error"]
