"""What is made again when it is missing or damaged."""

import shutil
import subprocess

import pytest

from churnwatch.setup.readiness import make_ready
from churnwatch.setup.starter import read_starter_files
from tests.workspaces import Site, customers


def count_commits(root):
    return int(subprocess.check_output(["git", "rev-list", "--count", "HEAD"], cwd=root))


def test_run_on_documented_backup_gives_same_list(site, tmp_path):
    site.drop("2026-02", customers(1))
    restored = Site(tmp_path / "restored")
    for name in ("data/store", "data/inbox"):
        shutil.copytree(site.root / name, restored.root / name)
    shutil.copy(site.root / "params.yaml", restored.root)
    for path in (site.workspace.cache / "extracts").glob("*/*.parquet"):
        path.write_bytes(b"damaged")

    (expected,), (actual,) = site.run(), restored.run()

    assert restored.table(actual.call_list).equals(site.table(expected.call_list))
    assert {name: (restored.root / name).read_text() for name in read_starter_files()} == read_starter_files()
    assert (count_commits(restored.root), restored.workspace.data.stat().st_mode & 0o077) == (1, 0)


@pytest.mark.parametrize(
    ("name", "content", "is_damaged"),
    [
        ("dvc.yaml", b"", True),
        ("dvc.yaml", b"# Trai", True),
        (".dvc/config", b"\0\0\0", True),
        ("dvc.yaml", b"stages: {}\n", False),
    ],
)
def test_make_ready_replaces_damaged_file_and_keeps_edited_one(site, name, content, is_damaged):
    (site.root / name).write_bytes(content)
    make_ready(site.workspace)
    assert (site.root / name).read_bytes() == (read_starter_files()[name].encode() if is_damaged else content)
    assert [path.read_bytes() for path in site.workspace.data.glob("damaged/*")] == [content] * is_damaged


def test_make_ready_damaged_repository_is_archived_and_replaced(site):
    (site.root / ".git" / "HEAD").write_bytes(b"")
    make_ready(site.workspace)
    assert (count_commits(site.root), len(list(site.workspace.data.glob("damaged/*-git/objects")))) == (1, 1)
