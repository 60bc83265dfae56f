import json
from dataclasses import replace

import pandas as pd
import pytest

from churnwatch.settings.training import TrainingSettings
from churnwatch.studies import running
from churnwatch.studies.papers import STUDIES
from churnwatch_cli.main import app


@pytest.fixture
def answer(site, capfd, monkeypatch):
    monkeypatch.chdir(site.root)

    def run(*arguments, exit_code=0):
        assert app([*arguments, "--json"], standalone_mode=False) == exit_code
        printed = capfd.readouterr().out
        return json.loads(printed[printed.index("{\n") :])

    return run


def test_profile_of_the_workspace(answer, site):
    assert answer("profile")["customers"] == 3000
    assert "Chi-square" in (site.root / "data/reports/profile/profile.html").read_text()


def test_a_study_of_the_workspace(answer, site, monkeypatch):
    monkeypatch.setattr(running, "TrainingSettings", lambda seed: TrainingSettings(families=["logistic"]))
    monkeypatch.setitem(STUDIES, "trees", replace(STUDIES["trees"], variants=STUDIES["trees"].variants[:1]))
    assert answer("study", "trees", "--seeds", "2", "--rows", "1000")["rows"] == 1000
    assert pd.read_csv(site.root / "data/reports/study-trees/results.csv")["spread"].max() > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["study", "best"], "choose from macro, trees"),
        (["study", "macro", "--macro", "absent"], "no such folder"),
        (["profile", "--data", "absent.csv"], "no such file"),
        (["profile", "--label", "Left"], "Name it with --data"),
        (["profile", "--out", "params.yaml"], "is a file"),
    ],
)
def test_refusals(answer, arguments, cause):
    assert cause in answer(*arguments, exit_code=2)["error"]
