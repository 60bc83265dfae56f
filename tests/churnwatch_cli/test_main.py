import json
import subprocess
import sys

import pytest

from tests.workspaces import customers


def test_json_is_all_that_reaches_standard_output(churnwatch, tmp_path):
    customers(1).assign(Balance=None).to_csv(tmp_path / "file.csv", index=False)
    for arguments in (["check", tmp_path / "file.csv", "--json"], ["--json", "check", tmp_path / "file.csv"]):
        printed = churnwatch(*arguments, exit_code=2)
        assert (json.loads(printed.out)["verdict"], json.loads(printed.out)["columns"]) == (
            "broken",
            ["Balance"],
        )
        assert "is broken" in printed.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "absent.csv", "--out", "x.csv"], "absent.csv"),
        (["explain", "1", "--as-of", "03/04/2026"], "Write it as 2026-03-31"),
        (["approve", "--reason", "Fine"], "No model is waiting"),
        (["accept", "--reason", " "], "--reason is empty"),
        (["rollback"], "no earlier model"),
        (["init", ".", "--data", "data/inbox"], "in use already"),
        (["init", "other", "--data", "data/inbox", "--input", "sheets=1"], "sheets is not a setting"),
        (["demo"], "is for real data"),
    ],
)
def test_a_refusal_is_exit_2_with_its_cause(churnwatch, arguments, cause):
    assert cause in churnwatch(*arguments, exit_code=2).err


def test_status_explain_and_results_speak_plainly(churnwatch):
    assert "Model v1 is live" in churnwatch("status").out
    assert "chance of leaving, by model v1" in churnwatch("explain", "00000001").out
    assert "Too early" in churnwatch("results").out


@pytest.mark.parametrize("command", ["status", "run", "--help"])
def test_the_quick_commands_import_nothing_slow(site, command):
    site.run()  # a copied inbox is looked at anew
    run = f"from churnwatch_cli.main import app; app(['{command}'], standalone_mode=False)"
    code = f"import sys; {run}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=site.root, capture_output=True, text=True, check=True
    )
    assert not {"numpy", "pandas", "prefect", "dvc"} & set(done.stdout.split())
