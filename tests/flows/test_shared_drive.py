"""Lists that people change or add on the drive, and opt-outs while runs fail."""

import shutil

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.retention.measured import measure_results
from tasks.preview import draft_preview
from tasks.reissue import list_to_reissue, withdraw_by_hand
from tests.advisers import build_encrypted_workbook, mark_opt_outs
from tests.workspaces import customers, without_orchestration

FEBRUARY = customers(1)
MARCH = FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 1)
DIRECTORY = "drive/2026-02-28"
WORKBOOK = f"{DIRECTORY}/call_list_2026-02-28.xlsx"
CSV = f"{DIRECTORY}/call_list_2026-02-28.csv"
REPORTS = "data/reports/2026-02-28"


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def delivered_site(live_site, tmp_path_factory):
    site = live_site.copy(tmp_path_factory.mktemp("drive") / "site")
    retention = {"deliver_to": "drive", "capacity": 30, "cool_off_days": 0, "adviser_column": "Region"}
    site.set(retention=retention).drop("2026-02", FEBRUARY)
    with without_orchestration():
        site.run()
    return site


@pytest.fixture
def site(delivered_site, unorchestrated, tmp_path):
    return delivered_site.copy(tmp_path / "site")


def read_keys(site, path=f"{REPORTS}/call_list.csv"):
    read = pd.read_excel if str(path).endswith(".xlsx") else pd.read_csv
    return list(read(site.root / path, dtype=str)["customer_id"])


def read_emails(site):
    return [site.letter(name) for name in site.letters()]


def test_run_opt_out_in_last_months_workbook_leaves_the_current_list(site):
    site.drop("2026-03", MARCH)
    (march,) = site.run()
    opted_out = mark_opt_outs(site.root / WORKBOOK, range(10))
    assert opted_out & set(read_keys(site, march.call_list))
    site.run()
    assert not opted_out & set(read_keys(site, march.call_list))
    assert not opted_out & set(read_keys(site, "drive/2026-03-31/call_list_2026-03-31.xlsx"))


@pytest.mark.parametrize(
    "name",
    [
        WORKBOOK,
        f"{DIRECTORY}/Copy of call_list_2026-02-28.xlsx",
        "drive/Team Süd/erledigt/Anrufe.XLSX",
        f"{REPORTS}/call_list.xlsx",
    ],
)
def test_run_opt_out_in_any_saved_workbook_is_applied_and_the_file_preserved(site, name):
    (path := site.root / name).parent.mkdir(parents=True, exist_ok=True)
    opted_out = mark_opt_outs(site.root / WORKBOOK, [0, 3], path)
    content, inbox = path.read_bytes(), sorted(site.workspace.inbox.iterdir())
    assert not opted_out & set(draft_preview(site.workspace).draft.table["customer_id"])
    site.run()
    assert len(remaining := read_keys(site)) == 28 and not opted_out & set(remaining)
    assert read_keys(site, CSV) == read_keys(site, f"{REPORTS}/call_list.xlsx") == remaining
    assert "2 asked not to be called" in site.letter("2026-02-28-list-amended-1")
    (saved,) = path.parent.glob("call_list (edited *).xlsx") if name.startswith(REPORTS) else [path]
    assert saved.read_bytes() == content and sorted(site.workspace.inbox.iterdir()) == inbox
    current = WORKBOOK.replace(".xlsx", " (updated).xlsx") if name == WORKBOOK else WORKBOOK
    assert read_keys(site, current) == remaining


@pytest.mark.parametrize(
    "name",
    [CSV, CSV.replace(".csv", "_North.csv"), f"{REPORTS}/call_list.csv", "data/inbox/calls 2026-02.csv"],
)
def test_run_filled_in_csv_is_read_and_outlasts_a_reissue(site, name):
    rows = site.table(CSV).assign(**{"Reached": "ja", "Do not call again": ["x"] + [""] * 29})
    rows.to_csv(path := site.root / name, index=False, sep=";", decimal=",")
    content = path.read_bytes()
    site.run()
    assert read_keys(site) == list(rows["customer_id"][1:])
    assert measure_results(site.workspace).calls.reached == 30
    withdraw_by_hand(site.workspace, list_to_reissue(site.workspace), "New plan", None)
    site.run()
    assert content in [each.read_bytes() for each in path.parent.glob("*.csv")]
    assert rows["customer_id"][0] not in read_keys(site)


def test_run_peoples_other_files_are_neither_deleted_nor_reported(site):
    paths = [
        shutil.copyfile(site.root / WORKBOOK, site.root / WORKBOOK.replace(".xlsx", "_backup.xlsx")),
        *(site.root / REPORTS / name for name in ("advisers/holidays.csv", "targets.csv")),
        site.root / DIRECTORY / "script.pdf",
    ]
    for path in paths[1:]:
        path.write_text("name,week\nNorth,12\n")
    withdraw_by_hand(site.workspace, list_to_reissue(site.workspace), "New plan", None)
    site.run()
    assert all(path.exists() for path in paths) and len(site.letters()) == 3


def test_run_do_not_contact_file_on_the_drive_is_applied(site):
    first, *others = read_keys(site)
    (site.root / "drive/do_not_contact.csv").write_text(f"Client No\n{first}\n")
    site.run()
    assert read_keys(site) == others


@pytest.mark.parametrize("name", [WORKBOOK, "data/inbox/call_list_2026-02-28.xlsx"])
def test_run_half_saved_workbook_stops_nothing_and_is_read_when_complete(site, name, tmp_path):
    issued = read_keys(site)
    mark_opt_outs(site.root / WORKBOOK, [0], complete := tmp_path / "complete.xlsx")
    (site.root / name).write_bytes(complete.read_bytes()[:3000])
    site.drop("do_not_contact.csv", pd.DataFrame({"Client No": issued[-1:]}))
    site.run()
    assert read_keys(site, CSV) == issued[:-1]
    assert any("the file is incomplete" in text for text in read_emails(site))
    shutil.copyfile(complete, site.root / name)
    site.run()
    assert read_keys(site, CSV) == issued[1:-1]


def test_run_encrypted_workbook_is_reported_once_with_its_cause(site):
    (site.root / DIRECTORY / "North.xlsx").write_bytes(build_encrypted_workbook())
    site.run()
    site.run()
    (email,) = [text for text in read_emails(site) if "North.xlsx" in text]
    assert "the workbook is encrypted" in email and len(read_keys(site, CSV)) == 30


def test_run_unmounted_drive_is_reported(site):
    (site.root / "drive").rename(site.root / "elsewhere")
    site.run()
    assert any("drive can't be reached" in text for text in read_emails(site))


def test_run_restore_without_reports_still_amends_the_drive(site):
    first, *others = read_keys(site)
    shutil.rmtree(site.root / "data/reports")
    site.drop("do_not_contact.csv", pd.DataFrame({"Client No": [first]}))
    site.run()
    assert read_keys(site, WORKBOOK) == others


def raise_on_call(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize("failure", ["closures", "kill", "settings", "file being written"])
def test_run_failure_elsewhere_delays_no_opt_out(site, monkeypatch, request, failure):
    first, *others = read_keys(site)
    site.drop("do_not_contact.csv", pd.DataFrame({"Client No": [first]}))
    if failure == "file being written":
        request.addfinalizer((site.workspace.inbox / "opt_outs_post.csv").open("w").close)
        site.run()
    else:
        site.drop("2026-03", MARCH)
        site.drop("closures_2026-03.csv", FEBRUARY[["Client No"]][:1].assign(Closed="2026-03-10"))
        if failure == "settings":
            (site.root / "params.yaml").write_text("retention: [")
        error = Killed() if failure == "kill" else RuntimeError()
        monkeypatch.setattr("churnwatch.sources.cache.read_closures", raise_on_call(error))
        for _ in range(2 if failure == "kill" else 1):  # the next run sends what a killed one couldn't
            with pytest.raises(Refused if failure == "settings" else BaseException):
                site.run()
    assert read_keys(site) == read_keys(site, WORKBOOK) == others
    assert "1 asked not to be called" in site.letter("2026-02-28-list-amended-1")


def test_run_lost_scores_suspend_the_list_when_someone_opts_out(site):
    site.drop("do_not_contact.csv", pd.DataFrame({"Client No": read_keys(site)[:1]}))
    shutil.rmtree(site.workspace.store / "scores/2026-02-28")
    site.run()
    assert not list((site.root / DIRECTORY).iterdir())
    assert site.letter("2026-02-28-list-amended-1").startswith("Stop calling")
