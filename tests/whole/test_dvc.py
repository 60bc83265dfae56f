import json
import subprocess

import pytest

from churnwatch.errors import Refused
from flows.stages import reproduce_stage
from tasks.stages import STAGES
from tests.workspaces import Site, customers


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    site = Site.init(tmp_path_factory.mktemp("dvc"), customers(0, labelled=True))
    site.shell("dvc", "repro")
    return site


def stages_run(output):
    return [line.split("'")[1] for line in output.splitlines() if line.startswith("Running stage")]


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def test_repro_gives_metrics_and_plots_and_puts_nothing_live(trained):
    assert "roc_auc" in trained.shell("dvc", "metrics", "show").stdout
    trained.shell("dvc", "plots", "show")
    assert "Feature importance" in (trained.root / "dvc_plots" / "index.html").read_text()
    assert trained.json("status")["champion"] is None
    assert trained.letters() == []


def test_an_experiment_reruns_only_what_its_setting_affects(trained, tmp_path):
    site = trained.copy(tmp_path / "copy")
    done = site.shell("dvc", "exp", "run", "-S", "training.class_weights=true")
    assert stages_run(done.stdout) == ["snapshot", "macro", "train", "evaluate"]


def test_a_clone_pulls_the_table_the_candidate_and_its_metrics(trained, tmp_path):
    site = trained.copy(tmp_path / "copy")
    site.shell("dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    site.shell("dvc", "push")
    git(site.root, "add", "--all")
    git(site.root, "commit", "--message", "Train")
    git(tmp_path, "clone", "copy", "clone")
    Site(tmp_path / "clone").shell("dvc", "pull")
    for name in ("training/table.parquet", "candidate/model/model.json", "metrics.json"):
        assert (tmp_path / "clone/data/pipeline" / name).read_bytes() == (
            site.workspace.pipeline / name
        ).read_bytes()
    assert json.loads((tmp_path / "clone/data/pipeline/metrics.json").read_text())["roc_auc"] > 0.7


def test_a_flows_stage_is_recorded_as_dvcs_own_and_its_refusal_comes_through(trained, tmp_path):
    site = trained.copy(tmp_path / "copy").set(training={"class_weights": True})
    for stage in STAGES:
        reproduce_stage(site.workspace, stage, None)
    assert stages_run(site.shell("dvc", "repro").stdout) == ["snapshot", "macro"]

    next(site.workspace.inbox.iterdir()).unlink()
    with pytest.raises(Refused, match="no extract with a date"):
        reproduce_stage(site.workspace, "snapshot", None)


def test_a_flow_runs_a_stages_command_as_the_user_has_changed_it(trained, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/false")
    site = trained.copy(tmp_path / "copy")
    stages = site.root / "dvc.yaml"
    stages.write_text(stages.read_text().replace("${stage} snapshot", "touch ran && ${stage} snapshot"))
    reproduce_stage(site.workspace, "snapshot", None)
    assert (site.root / "ran").exists()
