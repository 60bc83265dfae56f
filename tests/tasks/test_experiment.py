from datetime import date

import pytest

from churnwatch.errors import Refused
from churnwatch.settings.params import editing, load_settings
from churnwatch.store.experiments import adopt_experiment
from churnwatch.store.versions import open_version
from churnwatch_cli.main import app
from tasks import experiment
from tasks.status import read_status
from tests.workspaces import customers


@pytest.fixture
def run_experiment(site, monkeypatch):
    """What `dvc exp run -S` does before a stage. tests/whole has the real one."""

    def run(section, key, value):
        with editing(site.root / "params.yaml") as document:
            document.setdefault(section, {})[key] = value
        with monkeypatch.context() as patch:
            patch.setenv(experiment.BASELINE, "HEAD")
            patch.setenv(experiment.NAME, "bold-idea")
            patch.setattr(experiment, "_experiments_command", lambda: f"run -S {section}.{key}={value}")
            with experiment.as_dvc_sees_it(site.root) as workspace:
                return workspace.settings

    return run


def written(site):
    return load_settings(site.root / "params.yaml")


def test_production_puts_an_experiments_values_back_and_keeps_edits_by_hand(site, run_experiment):
    site.set(training={"families": ["cart"]})
    run_experiment("training", "class_weights", True)
    assert run_experiment("training", "resampling", "smote").training.class_weights
    site.set(history={"backtests": 1})
    assert site.workspace.settings.training.resampling == "none"

    used = open_version(site.workspace, site.train().version).manifest.settings
    assert (used["training"]["class_weights"], used["training"]["resampling"]) == (False, "none")
    assert (used["training"]["families"], used["history"]["backtests"]) == (["cart"], 1)
    assert written(site) == site.workspace.settings
    site.drop("2026-02", customers(1))
    assert "bold-idea left training.class_weights=True" in " ".join(site.text(site.run()[0]).split())
    assert site.set(training={"class_weights": True}).workspace.settings.training.class_weights


def test_a_value_that_is_edited_after_the_experiment_is_in_force(site, run_experiment):
    run_experiment("training", "seed", 1)
    site.set(training={"seed": 2}).run()
    assert written(site).training.seed == 2


@pytest.mark.parametrize("set_aside_first", [False, True])
def test_an_adopted_experiment_stays(site, run_experiment, set_aside_first):
    run_experiment("training", "resampling", "smote")
    if set_aside_first:
        site.run()
    adopt_experiment(site.root, site.workspace.ledger, "me", "It is better")
    site.run()
    assert site.workspace.settings.training.resampling == written(site).training.resampling == "smote"
    with pytest.raises(Refused, match="No experiment waits"):
        adopt_experiment(site.root, site.workspace.ledger, "me", "Again")


@pytest.mark.parametrize("slip", [("training", "resampling", "smoke"), ("trainig", "seed", 1)])
def test_a_mistyped_experiment_neither_stops_production_nor_can_be_adopted(site, run_experiment, slip):
    before = written(site)
    with pytest.raises(Refused):
        run_experiment(*slip)
    assert site.run() == []
    with pytest.raises(Refused, match=slip[0]):
        adopt_experiment(site.root, site.workspace.ledger, "me", "Anyway")
    assert written(site) == before


@pytest.mark.parametrize(
    ("command", "is_set"),
    [
        ("run -S training.seed=1", True),
        ("run -Straining.seed=1", True),
        ("run --set-param=params.yaml:++training.seed=1", True),
        ("run -S training={seed:1}", True),
        ("run -S ~training.seed", True),
        ("run -S training.seeds=1 -S retraining.seed=1", False),
        ("run --name training", False),
        (None, True),
    ],
)
def test_which_settings_a_command_sets(command, is_set):
    assert experiment.sets(command, "training.seed") == is_set


def test_adopt_command_applies_experiment_and_records_actor(site, run_experiment, monkeypatch):
    run_experiment("training", "seed", 7)
    assert "An experiment left training.seed=7" in " ".join(
        read_status(site.workspace, date(2026, 2, 1)).notes
    )
    monkeypatch.chdir(site.root)
    assert app(["adopt", "--reason", "Better", "--by", "Ada"], standalone_mode=False) == 0
    (adoption,) = read_status(site.workspace, date(2026, 2, 1)).adoptions
    assert (adoption.who, adoption.why, site.workspace.settings.training.seed) == ("Ada", "Better", 7)
