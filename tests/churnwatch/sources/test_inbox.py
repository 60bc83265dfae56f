import os
from datetime import date

import pytest

from churnwatch.errors import Refused
from churnwatch.files import file_hash
from churnwatch.sources import inbox
from churnwatch.sources.inbox import scan_inbox


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)


def test_files_are_told_apart_and_strays_passed_over(tmp_path):
    names = [
        "a_2026-02.csv.gz",
        "Closures 2026-02-15.xlsx",
        "Do-Not-Contact_20260301.csv",
        "contacts_2026-03.tsv",
    ]
    for name in [*names, "undated.csv", "~$a_2026-02.xlsx", ".DS_Store", "a_2026-04.csv.part", "README.txt"]:
        (tmp_path / name).write_text("x")
    found = scan_inbox(tmp_path, tmp_path / ".memo")
    assert [(file.kind, file.as_of) for file in found.files] == [
        ("closures", date(2026, 2, 15)),
        ("extract", date(2026, 2, 28)),
        ("do_not_contact", date(2026, 3, 1)),
        ("contacts", date(2026, 3, 31)),
    ]
    assert found.undated == ["undated.csv"]


def test_a_replacement_with_the_same_size_and_time_is_noticed(tmp_path):
    path, hashes = tmp_path / "a_2026-02.csv", set()
    for content in "xy":
        (tmp_path / ".new").write_text(content)
        os.utime(tmp_path / ".new", (0, 0))
        (tmp_path / ".new").replace(path)
        hashes.add(scan_inbox(tmp_path, tmp_path / ".memo").files[0].sha256)
    assert len(hashes) == 2


def test_what_is_no_table_is_reported_and_stops_the_list_only_if_it_is_named_like_opt_outs(tmp_path):
    for name in ("customers_2026-02.json", "customers_2026-01.csv.md5", "Thumbs.db"):
        (tmp_path / name).write_text("x")
    (tmp_path / "archive").mkdir()
    found = scan_inbox(tmp_path, tmp_path / ".memo")
    assert list(found.skipped) == ["customers_2026-02.json"]
    found.require_whole("do_not_contact")
    (tmp_path / "opt-outs").mkdir()
    with pytest.raises(Refused, match="opt-outs is not a CSV"):
        scan_inbox(tmp_path, tmp_path / ".memo").require_whole("do_not_contact")


def test_scan_inbox_file_without_read_permission_is_reported_and_stops_no_other(tmp_path, monkeypatch):
    def hash_unless_denied(path):
        if path.name.startswith("closures"):
            raise PermissionError(13, "Permission denied")
        return file_hash(path)

    for name in ("closures_2026-02.csv", "do_not_contact.csv"):
        (tmp_path / name).write_text("x")
    monkeypatch.setattr(inbox, "file_hash", hash_unless_denied)
    result = scan_inbox(tmp_path, tmp_path / ".memo")
    assert [file.name for file in result.files] == ["do_not_contact.csv"]
    with pytest.raises(Refused, match="can't be read: Permission denied"):
        result.require_whole("closures")
