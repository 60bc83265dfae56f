"""`init` and `demo` in directories that already hold files."""

import os
import shutil
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from churnwatch.errors import Refused
from churnwatch.setup.hints import Hints
from churnwatch.setup.staging import stage_workspace
from churnwatch.setup.starter import STARTER, create_workspace
from churnwatch.store.records import Setup
from tasks import demo
from tasks.create import init_workspace
from tests.workspaces import customers

EXTRACT = "customers_2026-01.csv"
UNRATE = "date,UNRATE\n2025-01-01,4.0\n2025-02-01,4.1\n"
USER_FILES = [
    *("dvc.yaml", "prefect.yaml", "params.yaml", "dvc.lock", "expectations.json", ".gitignore"),
    *(".dvcignore", ".dvc/config", ".dvc/.gitignore", ".dvc/cache/files/0a", "data", "data/.gitignore"),
    *("data/cache/a", "data/pipeline/a", "data/reports/a", "data/bin/a", "data/prefect/a", "data/store/a"),
    *(f"data/inbox/{EXTRACT}", "data/inbox/other.csv", "data/macro/UNRATE.csv", "data/raw/images.bin"),
]
KILLED_INIT = """
import os, shutil, signal, sys
from pathlib import Path
from churnwatch.setup.hints import Hints
from tasks import create

def move_until_params(source, target):
    os.kill(os.getpid(), signal.SIGKILL) if target.name == "params.yaml" else source.rename(target)

shutil.move = move_until_params
create.init_workspace(Path(sys.argv[1]), Path(sys.argv[2]), Hints(), None, None)
"""


@pytest.fixture(autouse=True)
def fast_setup(monkeypatch):
    monkeypatch.setattr("churnwatch.sources.inbox.QUIET_SECONDS", 0)
    monkeypatch.setattr(demo, "CUSTOMERS", 50)
    monkeypatch.setattr(demo, "LAST_CYCLE", 1)


@pytest.fixture(scope="module")
def extract(tmp_path_factory):
    path = tmp_path_factory.mktemp("exports") / EXTRACT
    customers(0, 400, labelled=True).to_csv(path, index=False)
    return path


@pytest.fixture(params=["init", "demo"])
def create(request, extract):
    return demo.prepare_demo if request.param == "demo" else lambda root: run_init(root, extract)


def run_init(root, data, macro=None):
    return init_workspace(root, data, Hints(), None, macro)[0]


def write_file(path, text="# the user's own\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def run_git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=root, text=True)


def read_tree(root):
    paths = [root, *root.rglob("*")]
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def assert_refused(root, action, name):
    before = read_tree(root)
    with pytest.raises(Refused) as refusal:
        action()
    assert name in str(refusal.value).replace(str(root), "")
    assert read_tree(root) == before


@pytest.mark.parametrize("name", USER_FILES)
def test_create_user_file_is_named_and_nothing_changes(create, tmp_path, name):
    write_file(tmp_path / name)
    assert_refused(tmp_path, lambda: create(tmp_path), name.removesuffix("/a"))


def test_create_several_user_files_names_all(create, tmp_path):
    for name in ("dvc.yaml", "prefect.yaml", ".dvc/config"):
        write_file(tmp_path / name)
    assert_refused(tmp_path, lambda: create(tmp_path), "dvc.yaml, prefect.yaml, .dvc/config.")


@pytest.mark.parametrize("name", ["data", "data/inbox", "data/cache", ".dvc", "dvc.yaml", "params.yaml"])
@pytest.mark.parametrize("target", ["shared", "absent"])
def test_create_symlink_is_refused_and_its_target_unchanged(create, tmp_path, name, target):
    (tmp_path / "shared").mkdir()
    (link := tmp_path / "project" / name).parent.mkdir(parents=True)
    link.symlink_to(tmp_path / target)
    assert_refused(tmp_path, lambda: create(tmp_path / "project"), name)


@pytest.mark.parametrize(("directory", "name"), [(".", ".git"), ("src", "main.py")])
def test_create_tracked_directory_is_refused(create, tmp_path, directory, name):
    write_file(tmp_path / "src" / "main.py")
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", ".")
    assert_refused(tmp_path, lambda: create(tmp_path / directory), name)


@pytest.mark.parametrize(
    ("directory", "has_repository"),
    [(".", False), (".", True), ("data", False), ("data/exports", True), ("data/inbox", False)],
)
def test_init_only_exports_succeeds_and_git_ignores_them(tmp_path, extract, directory, has_repository):
    (exports := tmp_path / directory).mkdir(parents=True, exist_ok=True)
    shutil.copy(extract, exports)
    customers(1, 400, labelled=True).to_csv(exports / "customers_2026-02.csv", index=False)
    if has_repository:
        run_git(tmp_path, "init")

    workspace = run_init(tmp_path, exports)

    assert workspace.ledger.need(Setup).history == [date(2026, 1, 31)]
    assert (exports / EXTRACT).read_bytes() == (workspace.inbox / EXTRACT).read_bytes()
    assert [path.is_symlink() for path in workspace.inbox.iterdir()] == [False, False]
    assert workspace.data.stat().st_mode & 0o077 == 0
    assert ".csv" not in run_git(tmp_path, "add", "--dry-run", ".")
    assert list(tmp_path.rglob(".unfinished-*")) == []


def test_init_data_directory_with_other_files_is_refused(tmp_path, extract):
    write_file(tmp_path / "data" / "model.pkl")
    shutil.copy(extract, tmp_path / "data")
    assert_refused(tmp_path, lambda: run_init(tmp_path, tmp_path / "data" / EXTRACT), "data/model.pkl")


def test_init_copy_onto_another_export_is_refused(tmp_path, extract):
    write_file(tmp_path / "data" / "inbox" / f"customers_{date.today()}.csv", "a,b\n1,2\n")
    undated = Path(shutil.copy(extract, tmp_path / "data" / "inbox" / "customers.csv"))
    assert_refused(tmp_path, lambda: run_init(tmp_path, undated), f"customers_{date.today()}.csv")


def test_init_macro_series_in_data_directory_are_used(tmp_path, extract):
    series = write_file(tmp_path / "data" / "macro" / "UNRATE.csv", UNRATE)
    assert run_init(tmp_path, extract, series.parent).settings.macro.folder == "data/macro"
    assert series.read_text() == UNRATE


def test_init_failure_changes_nothing_and_repeat_succeeds(tmp_path, extract, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.devnull)
        for root in (tmp_path, tmp_path / "new" / "bank"):
            assert_refused(tmp_path, lambda root=root: run_init(root, extract), "git is not installed")
    assert run_init(tmp_path, extract).settings.columns.label == "Left"


def test_init_killed_then_repeated_succeeds(tmp_path, extract):
    killed = subprocess.run([sys.executable, "-c", KILLED_INIT, tmp_path, extract])
    assert killed.returncode == -signal.SIGKILL
    write_file(tmp_path / "dvc.yaml")
    with pytest.raises(Refused, match=r"take over dvc\.yaml\. "):
        run_init(tmp_path, extract)
    (tmp_path / "dvc.yaml").unlink()
    workspace = run_init(tmp_path, extract)
    assert (len(workspace.ledger.all(Setup)), len(list(workspace.inbox.iterdir()))) == (1, 1)
    assert list(tmp_path.rglob(".unfinished-*")) == []


def test_init_failure_while_moving_files_changes_nothing(tmp_path, extract, monkeypatch):
    def move_until_params(source, target):
        if target.name == "params.yaml":
            raise Refused("disk full")
        source.rename(target)

    monkeypatch.setattr(shutil, "move", move_until_params)
    (tmp_path / "data").mkdir()
    data = shutil.copy(extract, tmp_path / "data")
    assert_refused(tmp_path, lambda: run_init(tmp_path, Path(data)), "disk full")


def test_init_concurrent_run_is_refused(tmp_path, extract):
    with stage_workspace(tmp_path):
        assert_refused(tmp_path, lambda: run_init(tmp_path, extract), "Another `init`")


def test_demo_in_clone_can_be_repeated_also_after_a_kill(tmp_path):
    create_workspace(tmp_path, {}, {})
    write_file(tmp_path / ".gitignore", "/.venv/\n")
    workspace = demo.prepare_demo(tmp_path)
    before = read_tree(workspace.inbox)
    demo.prepare_demo(tmp_path)
    assert len(workspace.ledger.all(Setup)) == 1
    shutil.rmtree(workspace.store)  # as when it is killed before the ledger's first entry
    assert demo.prepare_demo(tmp_path).ledger.need(Setup).simulated
    assert read_tree(workspace.inbox) == before and len(before) == 11


@pytest.mark.parametrize(
    "name", ["dvc.yaml", "data/macro/UNRATE.csv", "data/macro/DFF.xlsx", "data/inbox/a.csv"]
)
def test_demo_user_file_beside_starter_params_is_refused(tmp_path, name):
    shutil.copy(STARTER / "params.yaml", tmp_path)
    write_file(tmp_path / name)
    assert_refused(tmp_path, lambda: demo.prepare_demo(tmp_path), name)
