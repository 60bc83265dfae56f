import json
import os
from datetime import date
from email import message_from_bytes, policy
from functools import partial
from itertools import chain, count

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.files import file_hash
from churnwatch.keys import HASH
from churnwatch.retention.opt_outs import lift_opt_outs
from churnwatch.scoring.explanation import NoScore, explain_customer
from churnwatch.store.scores import standing_assignments
from churnwatch.store.versions import require_champion
from tasks.check import score_file
from tasks.prune import prune
from tasks.reissue import list_to_reissue, withdraw_by_hand
from tasks.status import read_status
from tests.advisers import mark_opt_outs
from tests.workspaces import customers, without_orchestration

FEBRUARY = customers(1)


def files_holding(site, keys):
    """All that Churnwatch wrote, opened as what it is."""

    def text_of(path):
        if path.suffix == ".parquet":
            return pd.read_parquet(path).to_csv()
        if path.suffix == ".xlsx":
            return pd.read_excel(path, dtype=str).to_csv()
        if path.suffix == ".eml":
            message = message_from_bytes(path.read_bytes(), policy=policy.default)
            attached = [part.get_filename() for part in message.iter_attachments()]
            return (
                keys[0]
                if path.name[:7] != "2026-01" != path.parent.name[:7] and "call_list.xlsx" in attached
                else ""
            )
        return path.read_bytes().decode(errors="ignore")

    paths = [p for p in site.root.rglob("*") if p.is_file() and not {"inbox", "bin", ".git"} & set(p.parts)]
    texts = {path: text_of(path) for path in paths}
    return sorted(path.name for path, text in texts.items() if any(key in text for key in keys))


def arms(site, arm):
    assigned = standing_assignments(site.workspace)
    return assigned["customer_id"][(assigned["arm"] == arm) & (assigned["as_of"] == "2026-02-28")].tolist()


def save_reference_without_hashes(path):
    """Store a model's reference as release 0.2.0 did."""
    pd.read_parquet(path).drop(columns=HASH, errors="ignore").to_parquet(path, index=False)
    manifest = json.loads((manifest_path := path.with_name("manifest.json")).read_text())
    manifest["hashes"][path.name] = file_hash(path)
    manifest_path.write_text(json.dumps(manifest))


class Killed(BaseException):
    pass


def run_until_rename(rename_count, work, site):
    """Run `work` under the lock, killed before that rename. Return whether it was killed.

    After the kill nothing more is renamed or deleted, as in a process that has died.
    """
    remaining = [rename_count]

    def intercept(function, cost):
        def call(*arguments, **options):
            remaining[0] -= cost
            if remaining[0] <= 0:
                raise Killed
            return function(*arguments, **options)

        return call

    with site.workspace.locked(), pytest.MonkeyPatch.context() as patch:
        for name, cost in {"replace": 1, "rename": 1, "unlink": 0, "rmdir": 0}.items():
            patch.setattr(os, name, intercept(getattr(os, name), cost))
        try:
            work()
        except Killed:
            return True
    return False


@pytest.fixture(scope="module")
def busy_site(live_site, tmp_path_factory):
    with without_orchestration():
        return issue_and_amend_list(live_site.copy(tmp_path_factory.mktemp("busy") / "site"))


@pytest.fixture
def busy(busy_site, unorchestrated, tmp_path):
    return busy_site.copy(tmp_path / "site")


def issue_and_amend_list(site):
    """With a list that was handed to advisers, mailed, replaced and then amended."""
    retention = {"adviser_column": "Region", "deliver_to": "drive", "capacity": 60, "control_share": 0.3}
    site.set(retention=retention, email={"attach_call_list": True}).drop("2026-02", FEBRUARY)
    site.run()
    withdraw_by_hand(site.workspace, list_to_reissue(site.workspace), "New plan", None)
    site.run()
    site.drop("do_not_contact_2026-03.csv", pd.DataFrame({"Client No": arms(site, "listed")[5:7]}))
    site.run()
    return site


def test_a_customer_leaves_every_file_and_nothing_else_changes(busy):
    listed, held_back = arms(busy, "listed"), arms(busy, "held back")
    gone, others = [listed[0], listed[5], held_back[0]], [listed[1], listed[6], listed[-1], held_back[1]]
    before, letters = [explain_customer(busy.workspace, key, None) for key in others], busy.letters()
    assert len(files_holding(busy, gone)) > 15

    pruned = prune(busy.workspace, None, [gone[0].lstrip("0"), *gone[1:]], None)
    assert files_holding(busy, gone) == []
    assert pruned.bank_files == ["customers_2026-02.csv", "do_not_contact_2026-03.csv"]
    assert [explain_customer(busy.workspace, key, None) for key in others] == before
    with pytest.raises(NoScore):
        explain_customer(busy.workspace, gone[0], None)
    assert len(pd.read_excel(busy.root / "drive/2026-02-28/call_list_2026-02-28.xlsx")) == 57

    busy.drop("notes_2026-03.csv", pd.DataFrame({"note": ["The inbox has changed"]}))
    assert busy.run() == [] and [name for name in busy.letters() if "list" in name] == letters
    busy.drop("2026-03", FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 1))
    assert not set(busy.table(busy.run()[-1].call_list)["customer_id"]) & {*listed, *held_back}


def test_a_customer_leaves_the_models_reference(site):
    first = customers(0).iloc[0]
    assert first["Balance"] in require_champion(site.workspace).reference["Balance"].to_numpy()
    prune(site.workspace, None, [first["Client No"]], None)
    champion = require_champion(site.workspace)
    assert len(champion.reference) == 2999 and champion.is_whole
    assert first["Balance"] not in champion.reference["Balance"].to_numpy()


def test_by_date_only_the_arms_stay_for_as_long_as_they_bind(busy):
    drawn, opted_out = arms(busy, "listed") + arms(busy, "held back"), arms(busy, "listed")[5:7]
    pruned = prune(busy.workspace, date(2026, 3, 1), [], None)
    assert files_holding(busy, drawn) == ["2026-02-28.parquet", "calls.parquet"]
    assert pruned.bank_files == ["customers_2026-01-31.csv", "customers_2026-02.csv"]
    assert "2026-02-28" in pruned.notes[0] and "v1" in pruned.notes[1]

    for path in busy.workspace.inbox.glob("[cd]*_2026-0[23].csv"):
        path.unlink()
    busy.drop("2026-03", FEBRUARY)
    assert not set(busy.table(busy.run()[-1].call_list)["customer_id"]) & set(drawn)

    busy.set(labels={"horizon_months": 1}, retention={"cool_off_days": 0})
    busy.drop("2026-05", FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 1))
    listed = set(busy.table(busy.run()[-1].call_list)["customer_id"])
    assert listed & set(drawn) and not listed & set(opted_out)
    prune(busy.workspace, date(2026, 5, 1), [], None)
    assert [path.name for path in busy.workspace.store.glob("calls/*")] == ["2026-05-31.parquet"]


@pytest.mark.parametrize(("before", "keys"), [(None, []), (date(2026, 1, 1), ["7"]), (None, [" "])])
def test_it_takes_a_date_or_customers(site, before, keys):
    with pytest.raises(Refused, match="either --before DATE or --customer KEY"):
        prune(site.workspace, before, keys, None)


def test_prune_erased_customer_is_not_stored_scored_or_listed_until_lifted(busy, tmp_path):
    busy.set(retention={"cool_off_days": 0})
    erased = [*arms(busy, "listed")[:4], FEBRUARY["Client No"][0]]
    prune(busy.workspace, None, erased, None)
    busy.run()
    march = busy.drop("2026-03", FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 1))
    busy.drop("closures_2026-03.csv", pd.DataFrame({"Client No": erased[:1], "Closed": "2026-03-10"}))
    cycle = busy.run()[-1]
    assert cycle.call_list and len(busy.table(cycle.scores)) == len(FEBRUARY) - len(erased)
    assert [name for name in files_holding(busy, [key[2:] for key in erased]) if ".eml" not in name] == []

    score_file(busy.workspace, march, None, tmp_path / "scores.csv")
    scores = busy.table(tmp_path / "scores.csv")
    assert set(scores["customer_id"][scores["churn_probability"].isna()]) == set(erased)
    explained = busy.workspace.predictor().explain(FEBRUARY[:2])
    assert explained["churn_probability"].isna().tolist() == [True, False] and not explained["action"][0]

    assert lift_opt_outs(busy.workspace, erased[1:3], None, "lead", "A new contract").customers == 2
    busy.drop("2026-04", FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 2))
    assert set(busy.table(busy.run()[-1].scores)["customer_id"]) & set(erased) == set(erased[1:3])


def test_prune_then_deleting_the_row_from_the_extract_keeps_the_list(busy):
    key = arms(busy, "listed")[0]
    prune(busy.workspace, None, [key], None)
    busy.drop("2026-02", FEBRUARY[FEBRUARY["Client No"] != key])
    assert busy.run() == []


def test_prune_names_and_keeps_a_workbook_that_a_person_saved(busy):
    path = busy.root / "drive/2026-02-28/call_list_2026-02-28.xlsx"
    (key,) = mark_opt_outs(path, [0])
    content = path.read_bytes()
    assert prune(busy.workspace, None, [key], None).edited_files == [str(path)]
    assert files_holding(busy, [key]) == [path.name] and path.read_bytes() == content
    assert prune(busy.workspace, date(2026, 3, 1), [], None).edited_files == [str(path)]


def test_prune_unreachable_drive_is_refused_until_the_rows_are_gone(busy):
    key, drive = arms(busy, "listed")[0], busy.root / "drive"
    away = drive.rename(busy.root.with_name("away"))
    with pytest.raises(Refused, match="drive may still hold"):
        prune(busy.workspace, None, [key], None)
    assert any("did not finish" in note for note in read_status(busy.workspace, date.today()).notes)
    away.rename(drive)
    prune(busy.workspace, None, [key], None)
    assert files_holding(busy, [key]) == []


# Every twelfth point by default; CHURNWATCH_TEST_KILL_STEP=1 tries them all.
def test_prune_killed_at_a_rename_is_finished_by_repeating_it(busy, tmp_path):
    key, other = arms(busy, "listed")[:2]
    keys, expected = [key, customers(0)["Client No"][0]], explain_customer(busy.workspace, other, None)
    for rename_count in chain([2, 3], count(4, int(os.environ.get("CHURNWATCH_TEST_KILL_STEP", 12)))):
        site = busy.copy(tmp_path / str(rename_count))
        erase = partial(prune, site.workspace, None, keys, None)
        if not run_until_rename(rename_count, erase, site):
            break
        assert require_champion(site.workspace).is_whole
        with site.workspace.locked():
            erase()
        assert files_holding(site, keys) == []
        assert len(require_champion(site.workspace).reference) == 2999
        assert explain_customer(site.workspace, other, None) == expected
    assert rename_count > 20


@pytest.mark.parametrize("has_hashes", [True, False])
def test_prune_reference_row_goes_although_its_extract_and_scores_are_gone(site, has_hashes):
    first, path = customers(0).iloc[0], site.workspace.store / "models/v1/reference.parquet"
    if not has_hashes:
        save_reference_without_hashes(path)
    prune(site.workspace, date(2026, 2, 1), [], None)
    (site.workspace.inbox / "customers_2026-01-31.csv").unlink()
    prune(site.workspace, None, [first["Client No"]], None)
    champion = require_champion(site.workspace)
    assert champion.is_whole and len(champion.reference) > 2900
    assert first["Balance"] not in champion.reference["Balance"].to_numpy()


def test_prune_reference_without_hashes_loses_only_that_row(site):
    save_reference_without_hashes(site.workspace.store / "models/v1/reference.parquet")
    prune(site.workspace, None, [customers(0)["Client No"][0]], None)
    assert len(require_champion(site.workspace).reference) == 2999
