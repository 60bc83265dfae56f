"""The whole loop on real data, through the command, Prefect, DVC and SMTP."""

import subprocess
from pathlib import Path

import pandas as pd

from tests.workspaces import Site


def test_first_model_quiet_month_then_drift_and_retraining(real_data, tmp_path, smtp):
    retail = pd.read_csv(real_data / "Churn_Modelling.csv")
    first, second, last = retail[:3333], retail[3333:6666], retail[6666:]
    first.to_csv(tmp_path / "retail_2024-01.csv", index=False)
    Site(tmp_path).json("init", "bank", "--data", "retail_2024-01.csv", "--macro", real_data / "macro")
    site = Site(tmp_path / "bank").set(email=smtp.settings)

    (cycle,) = site.json("run")["cycles"]
    assert (cycle["as_of"], cycle["decision"], cycle["champion"]) == ("2024-01-31", "first_model", "v1")
    contest = (site.root / "data/store/models/v1/contest.json").read_text()
    assert all(name in contest for name in ("logistic", "forest", "network", "boosting", "macro:DFF"))

    site.drop("2024-02", second.drop(columns="Exited"))
    site.drop("2024-03", last.assign(Age=last["Age"] + 10))
    quiet, drifted = site.json("run")["cycles"]
    assert (quiet["verdict"], quiet["decision"]) == ("stable", "keep")
    assert len(pd.read_csv(quiet["scores"])) == len(second)
    assert drifted["verdict"] == "drift"
    assert drifted["decision"] in ("promoted", "rejected")
    assert Path(drifted["report"]).with_name("evidently.html").stat().st_size > 1_000_000
    assert [message["Subject"][11:21] for message in smtp.messages] == [
        "2024-01-31",
        "2024-02-29",
        "2024-03-31",
    ]
    assert "with age" in smtp.messages[-1].get_body(("plain",)).get_content()

    status = site.json("status")
    assert [model["version"] for model in status["models"]] == ["v1", "v2"]
    assert status["models"][1]["comparison"]["customers"] == len(first) + len(last)
    assert site.json("run")["cycles"] == []
    assert "Stage 'train' didn't change" in site.shell("dvc", "repro").stdout

    untracked = subprocess.run(["git", "status", "--short"], cwd=site.root, capture_output=True, text=True)
    assert untracked.stdout.split() == ["M", "params.yaml", "??", "dvc.lock"]
    assert [
        path
        for path in (site.root / "data").rglob("*")
        if path.lstat().st_mode & 0o077 and not path.is_symlink() and "inbox" not in path.parts
    ] == []
