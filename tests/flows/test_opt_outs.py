import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.retention.opt_outs import lift_opt_outs
from churnwatch.store.records import OptIn
from churnwatch.store.scores import standing_assignments
from tasks.preview import draft_preview
from tests.workspaces import customers

FEBRUARY = customers(1)
KEYS = FEBRUARY[["Client No"]]
HALF = set(KEYS["Client No"][:1500])


def previewed(site):
    return set(draft_preview(site.workspace).draft.table["customer_id"])


@pytest.fixture
def february(site):
    site.drop("2026-02", FEBRUARY)
    return site


@pytest.mark.parametrize(
    "files",
    [
        {"do_not_contact_2026-01.csv": KEYS[:1500], "do_not_contact_2026-02.csv": KEYS[:0]},
        {"do_not_contact_2026-01.csv": KEYS[:1000], "do_not_contact_2026-02.csv": KEYS[1000:1500]},
        {"do_not_contact_2062-01.csv": KEYS[:700], "do_not_contact_2026-02.csv": KEYS[700:1500]},
        {"Opt-outs February.csv": KEYS[:1000], "Werbesperre_2026-02.csv": KEYS[1000:1500]},
    ],
    ids=["an empty newer file", "only the new names", "misdated into the future", "other names"],
)
def test_opt_outs_add_up(february, files):
    for name, keys in files.items():
        february.drop(name, keys)
    listed = previewed(february)
    assert len(listed) == 500 and not listed & HALF


def test_opt_outs_are_read_from_every_sheet(february):
    with pd.ExcelWriter(february.workspace.inbox / "do_not_contact_2026-02.xlsx") as book:
        pd.DataFrame({"About": ["Kept by compliance"]}).to_excel(book, sheet_name="Cover", index=False)
        KEYS[:700].to_excel(book, sheet_name="Phone", index=False)
        KEYS[700:1500].to_excel(book, sheet_name="Post", index=False)
    assert not previewed(february) & HALF


def test_an_opt_out_outlasts_its_file_until_a_person_lifts_it(site):
    path = site.drop("do_not_contact_2026-01.csv", KEYS[:1500])
    site.run()
    path.unlink()
    site.drop("2026-02", FEBRUARY)
    assert not previewed(site) & HALF
    with pytest.raises(Refused, match="have not opted out"):
        lift_opt_outs(site.workspace, [KEYS["Client No"][2000]], None, "lead", "Asked to")
    lift_opt_outs(site.workspace, sorted(HALF), None, "lead", "Consent renewed")
    assert previewed(site) & HALF
    assert site.workspace.ledger.need(OptIn).why == "Consent renewed"


def test_a_file_that_could_be_opt_outs_stops_the_list_and_another_is_only_reported(february):
    february.drop("branches_2026-02.csv", pd.DataFrame({"Branch": ["North", "South"], "Staff": [4, 5]}))
    path = february.drop("from_compliance_2026-02.csv", KEYS[:30])
    (stopped,) = february.run()
    assert stopped.call_list is None
    assert "could be a list of people not to call" in february.text(stopped)
    path.rename(path.with_name("do_not_contact.csv"))
    (cycle,) = february.run()
    assert cycle.call_list and "branches_2026-02.csv is not read" in february.text(cycle)


def test_an_extract_is_known_by_its_columns_although_its_name_starts_with_contact(site):
    site.drop("contact_centre_customers_2026-02-28.csv", FEBRUARY)
    assert site.outcomes() == [("stable", "keep")]


def test_a_file_that_cannot_be_placed_is_emailed_once(site):
    site.drop("branches_2026-02.csv", pd.DataFrame({"Branch": ["North", "South"], "Staff": [4, 5]}))
    assert site.run() == site.run() == []
    (notice,) = [name for name in site.letters() if name.startswith("notice")]
    assert "branches_2026-02.csv is not read" in site.letter(notice)


def test_late_opt_outs_and_closures_come_off_the_current_list_and_the_email_says_so(february):
    february.set(retention={"carry": ["Surname"]})
    (cycle,) = february.run()
    issued, arms = february.table(cycle.call_list), standing_assignments(february.workspace)
    first = issued[["customer_id"]]
    february.drop("do_not_contact_2026-03-05.csv", first[:3])
    closures = february.drop("closures_2026-03-05.csv", first[3:5].assign(closed_on="2026-03-02"))
    assert february.run() == february.run() == []

    pd.testing.assert_frame_equal(february.table(cycle.call_list), issued[5:].reset_index(drop=True))
    workbook = pd.read_excel((february.root / cycle.call_list).with_suffix(".xlsx"), dtype=str, header=None)
    assert not workbook.isin(list(first["customer_id"][:5])).any(axis=None)
    assert "3 asked not to be called and 2 left the bank" in february.text(cycle)
    assert february.letters()[1:] == ["2026-02-28-list", "2026-02-28-list-amended-2"]
    pd.testing.assert_frame_equal(standing_assignments(february.workspace), arms)

    closures.unlink()
    february.run()
    assert len(february.table(cycle.call_list)) == len(issued) - 3


def test_a_late_file_that_cannot_be_matched_suspends_the_list_until_it_is_mended(february):
    (cycle,) = february.run()
    issued = february.table(cycle.call_list)
    february.drop("do_not_contact_2026-03.csv", "X-" + issued[["customer_id"]][:30])
    february.run()
    assert not (february.root / cycle.call_list).exists()
    assert february.text(cycle).startswith("Stop calling")
    february.drop("do_not_contact_2026-03.csv", issued[["customer_id"]][:30])
    february.run()
    assert february.table(cycle.call_list)["customer_id"].tolist() == issued["customer_id"][30:].tolist()


def test_a_late_opt_out_does_not_wait_for_a_run_that_fails(february):
    (cycle,) = february.run()
    top = february.table(cycle.call_list)[["customer_id"]][:1]
    february.drop("do_not_contact_2026-03.csv", top)
    february.drop("simulated_2026-03.csv", customers(2))
    with pytest.raises(Refused, match="never mix"):
        february.run()
    assert top["customer_id"][0] not in set(february.table(cycle.call_list)["customer_id"])
