from datetime import date, timedelta

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.scoring.explanation import explain_customer
from churnwatch.simulation import Bank, write_month
from churnwatch.store.lists import Listed, Withdrawn, standing_lists
from churnwatch.store.scores import replaced_scores, standing_assignments
from monitoring.records.observations import Measurement
from tasks.preview import draft_preview, write_preview
from tasks.reissue import list_to_reissue, withdraw_by_hand
from tests.workspaces import Site, customers

FEBRUARY = customers(1)
CORRECTED = FEBRUARY.assign(Logins=FEBRUARY["Logins"].sample(frac=1, random_state=0).to_numpy())


def arms(site, month):
    assignments = standing_assignments(site.workspace)
    return assignments[assignments["as_of"].dt.month == month].set_index("customer_id")["arm"]


def assert_same_arms(before, after):
    both = before.index.intersection(after.index)
    assert (before[both] == "held back").sum() > 5
    assert before[both].equals(after[both])


@pytest.fixture(scope="module")
def listed_february(live_site, tmp_path_factory):
    from tests.workspaces import without_orchestration

    site = live_site.copy(tmp_path_factory.mktemp("february") / "site")
    site.drop("2026-02", FEBRUARY)
    with without_orchestration():
        return site, site.run()[0]


@pytest.fixture
def february(listed_february, unorchestrated, tmp_path):
    site, cycle = listed_february
    return site.copy(tmp_path / "site"), cycle


@pytest.mark.parametrize("name", ["2026-02", "corrected_2026-02-28.csv"])
def test_a_corrected_extract_replaces_its_scores_and_list_and_keeps_the_arms(february, name):
    site, first = february
    scores, issued, before = site.table(first.scores), site.table(first.call_list), arms(site, 2)
    site.set(retention={"control_share": 0.3})
    site.drop(name, CORRECTED)
    (second,) = site.run()
    assert (second.scores, second.call_list) == (first.scores, first.call_list)
    assert not site.table(second.scores).equals(scores)
    assert_same_arms(before, arms(site, 2))
    assert "It replaces the list for 28 February 2026" in site.text(second)
    assert site.letters()[1:] == ["2026-02-28-list", "2026-02-28-list-2"]
    assert site.table("data/reports/2026-02-28/withdrawn_1.csv").equals(issued)
    assert replaced_scores(site.workspace, site.workspace.ledger.need(Withdrawn)).plan.exists()
    assert site.run() == []


def test_an_extract_that_is_only_saved_again_changes_nothing(february):
    site, _ = february
    site.drop("2026-02", FEBRUARY[::-1])
    assert site.run() == site.run() == []
    assert len(site.letters()) == 2


def test_a_broken_correction_leaves_the_list_standing_and_says_so(february):
    site, first = february
    issued = site.table(first.call_list)
    path = site.drop("corrected_2026-02-28.csv", FEBRUARY.assign(Balance=FEBRUARY["Balance"] * 100))
    (broken,) = site.run()
    assert broken.verdict == "broken" and "still stands" in site.text(broken)
    assert site.table(first.call_list).equals(issued)
    path.unlink()
    site.run()
    assert site.run() == [] and len(site.workspace.ledger.all(Listed)) == 2


def test_older_history_is_only_learned_from(february):
    site, _ = february
    site.drop("2025-11", customers(7, labelled=True))
    site.drop("2025-12", customers(8, labelled=True))
    assert site.run() == site.run() == []
    assert len(site.letters()) == len(standing_lists(site.workspace.ledger)) == 2
    assert date(2025, 11, 30) in site.train().attempt.labelled


def test_a_date_beyond_this_month_is_refused_until_the_file_is_renamed(site):
    path = site.drop(f"{date.today() + timedelta(62):%Y-%m}", FEBRUARY)
    assert site.run() == []
    assert "dated after this month" in site.letter(site.letters()[-1])
    path.rename(path.with_name("customers_2026-02.csv"))
    assert site.outcomes() == [("stable", "keep")]


@pytest.mark.parametrize("exported_again", [False, True])
def test_renaming_a_misdated_extract_undoes_its_list(site, exported_again):
    path = site.drop("2026-08", FEBRUARY)
    (wrong,) = site.run()
    before = arms(site, 8)
    path.unlink()
    site.drop("2026-02", FEBRUARY[::-1] if exported_again else FEBRUARY)
    (right,) = site.run()
    assert not (site.root / wrong.call_list).exists()
    assert "its extract was misdated" in site.text(right)
    assert arms(site, 8).empty and before.sort_index().equals(arms(site, 2).sort_index())
    site.drop("2026-03", customers(2))
    assert site.run()[0].call_list


def test_closed_customers_are_counted_reported_and_scored_once_the_closures_are_corrected(site):
    closed = FEBRUARY[["Client No"]].assign(Closed="2026-02-10")
    site.drop("2026-02", FEBRUARY)
    site.drop("closures_2026-02.csv", closed[:100])
    (cycle,) = site.run()
    assert "Left out as closed: 100" in (site.root / cycle.report).read_text()
    assert "call 100 customers closed whom the extract still has" in site.text(cycle)
    site.drop("closures_2026-02-28_corrected.csv", closed[:60])
    (cycle,) = site.run()
    assert len(site.table(cycle.scores)) == len(FEBRUARY) - 60
    assert "40 customers had not closed after all" in site.text(cycle)


def test_closures_of_customers_who_keep_paying_stop_the_list(february):
    site, _ = february
    site.drop("2026-03", FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 7))
    site.drop("closures_2026-03.csv", FEBRUARY[["Client No"]][:200].assign(Closed="2026-02-10"))
    cycle = site.run()[0]
    assert cycle.call_list is None and "seem to list accounts or cards" in site.text(cycle)


def test_a_preview_is_the_list_that_the_run_makes_and_records_nothing(site):
    site.drop("2026-02", FEBRUARY)
    stored = {path: path.read_bytes() for path in site.workspace.store.rglob("*") if path.is_file()}
    path = write_preview(site.workspace, draft_preview(site.workspace))
    assert stored == {path: path.read_bytes() for path in site.workspace.store.rglob("*") if path.is_file()}
    pd.testing.assert_frame_equal(site.table(path), site.table(site.run()[0].call_list))


def test_a_broken_extract_has_no_preview(site):
    site.drop("2026-02", FEBRUARY.drop(columns="Age"))
    with pytest.raises(Refused, match="Age is missing"):
        draft_preview(site.workspace)


def test_a_reissue_follows_the_settings_and_cannot_redraw_the_control_group(february):
    site, _ = february
    before = arms(site, 2)
    for settings in ({"capacity": 20}, {"capacity": 300, "control_share": 0}):
        site.set(retention=settings)
        withdraw_by_hand(site.workspace, list_to_reissue(site.workspace), "Fewer advisers", "lead")
        (cycle,) = site.run()
    assert len(site.table(cycle.call_list)) == 300
    assert_same_arms(before, arms(site, 2))
    assert "Fewer advisers (lead)" in site.text(cycle)
    site.drop("2026-03", customers(2))
    with pytest.raises(Refused, match="newer than the list"):
        list_to_reissue(site.workspace)


def test_run_three_months_at_once_lists_only_the_newest(site, tmp_path):
    months = {f"2026-0{month}": FEBRUARY.assign(Balance=FEBRUARY["Balance"] + month) for month in (2, 3, 4)}
    on_time = site.copy(tmp_path / "on-time")
    on_time.drop("2026-04", months["2026-04"])
    for name, extract in months.items():
        site.drop(name, extract)
    *earlier, newest = site.run()
    assert [(bool(cycle.scores), cycle.call_list) for cycle in earlier] == [(True, None)] * 2
    assert "Only the newest gets a list" in site.text(earlier[0])
    assert site.table(newest.call_list).equals(on_time.table(on_time.run()[0].call_list))
    assert site.run() == []


def test_run_newest_month_broken_lists_the_newest_valid_one(site):
    site.drop("2026-02", FEBRUARY)
    site.drop("2026-03", CORRECTED)
    site.drop("2026-04", FEBRUARY.drop(columns="Age"))
    assert [bool(cycle.call_list) for cycle in site.run()] == [False, True, False]


def test_run_correction_with_the_next_month_keeps_the_worked_list(february):
    site, first = february
    issued = site.table(first.call_list)
    site.drop("2026-02", CORRECTED)
    site.drop("2026-03", customers(2))
    (march,) = site.run()
    assert march.call_list and site.table(first.call_list).equals(issued)
    assert site.run() == []


def test_run_old_closures_file_removed_keeps_the_list_and_the_closed_off_it(site):
    closed = FEBRUARY[["Client No"]][:15].assign(Closed="2026-02-10")
    old_file = site.drop("closures_2026-02.csv", closed)
    site.drop("closures_2026-03.csv", FEBRUARY[["Client No"]][15:20].assign(Closed="2026-03-10"))
    site.drop("2026-02", FEBRUARY)
    site.run()
    old_file.unlink()
    assert site.run() == []
    site.drop("2026-03", CORRECTED.assign(Balance=FEBRUARY["Balance"]))
    assert len(site.table(site.run()[0].scores)) == len(FEBRUARY) - 20


def test_run_extract_that_trends_need_removed_gives_no_list_until_it_is_back(unorchestrated, tmp_path):
    bank = Bank(1500, start="2025-01-31")
    for _ in range(5):
        write_month(bank, tmp_path / "history")
        bank.advance()
    site = Site.init(tmp_path, tmp_path / "history", labels={"horizon_months": 2})
    assert site.run()[0].call_list
    path = site.workspace.inbox / "simulated_customers_2025-05-31.csv"
    archived = path.rename(tmp_path / path.name)
    write_month(bank, site.workspace.inbox)
    (stopped,) = site.run()
    assert (stopped.scores, stopped.call_list) == (None, None)
    assert "need the extracts of 2025-05-31" in site.text(stopped)
    archived.rename(path)
    assert site.run()[-1].call_list


def test_run_late_closure_before_the_date_leaves_scores_and_is_explained(february):
    site, cycle = february
    key = site.table(cycle.scores).nsmallest(1, "churn_probability")["customer_id"].item()
    site.drop("closures_2026-02.csv", pd.DataFrame({"Client No": [key], "Closed": "2026-02-10"}))
    assert site.run() == [] and key not in set(site.table(cycle.scores)["customer_id"])
    assert explain_customer(site.workspace, key, None).status == "closed"


def test_run_misdated_extract_older_than_another_list_emails_its_withdrawal(february):
    site, _ = february
    path = site.drop("2026-08", customers(2))
    (misdated,) = site.run()
    path.rename(path.with_name("customers_2025-08.csv"))
    assert site.run() == [] and not (site.root / misdated.call_list).exists()
    assert site.letter("2026-08-31-list-1-withdrawn").startswith("Stop calling from the list of 2026-08-31")


def test_run_labels_removed_by_a_correction_withdraw_their_measurement(february):
    site, _ = february
    measurements = []
    for month, labelled in ((3, True), (4, False)):
        site.drop("2026-02", customers(1, labelled=labelled))
        site.drop(f"2026-0{month}", customers(month))
        site.run()
        measurements.append(site.workspace.ledger.need(Measurement, as_of=date(2026, 2, 28)))
    assert [(bool(each.metrics), each.withdrawn) for each in measurements] == [(True, False), (False, True)]
