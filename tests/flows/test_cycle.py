import os
from contextlib import suppress
from datetime import date

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from churnwatch.errors import Refused
from churnwatch.promotion.by_hand import approve
from churnwatch.retention.records import ListSkipped
from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import Listed
from churnwatch.store.records import Backfill
from flows import engine
from monitoring.records import Cycle
from monitoring.records.observations import Measurement
from tasks.accept import accept
from tests.workspaces import Site, customers


def in_cents(frame):
    return frame.assign(Balance=frame["Balance"] * 100)


def test_a_quiet_month_is_scored_listed_and_then_left_alone(site):
    frame = customers(1)
    site.drop("2026-02", frame)
    (cycle,) = site.run()
    assert (cycle.as_of, cycle.verdict, cycle.decision, cycle.champion) == (
        date(2026, 2, 28),
        "stable",
        "keep",
        "v1",
    )
    assert site.table(cycle.scores)["customer_id"].tolist() == frame["Client No"].tolist()
    assert len(site.table(cycle.call_list)) == 500
    assert site.run() == []
    assert site.letters() == ["2026-01-31-list", "2026-02-28-list"]


def test_those_known_to_have_left_are_never_listed(site):
    january = customers(0, labelled=True)
    site.drop("2026-02", january.drop(columns="Left").assign(Balance=january["Balance"] + 1))
    site.run()
    leavers = set(january["Client No"][january["Left"] == "Yes"])
    lists = [set(site.table(c.call_list)["customer_id"]) for c in site.workspace.ledger.all(Cycle)]
    assert all(listed and not listed & leavers for listed in lists)
    assert not lists[0] & lists[1]


def test_drift_waits_for_labels_then_retrains_by_itself_and_stops_alarming(site):
    site.drop("2026-02", customers(1, older=12))
    (waiting,) = site.run()
    assert (waiting.verdict, waiting.decision) == ("drift", "wait_for_labels")
    assert "31 August 2026" in site.text(waiting)
    site.drop("2026-03", customers(2, older=12, labelled=True))
    assert site.outcomes()[0] in [("drift", "promoted"), ("drift", "rejected")]
    site.drop("2026-04", customers(3, older=12))
    assert site.outcomes() == [("stable", "keep")]


def test_a_rejected_challenger_also_ends_the_alarm(site, monkeypatch):
    monkeypatch.setattr("churnwatch.promotion.comparison.STALE_MARGIN", 0)
    site.set(promotion={"confidence": 0.9999})
    shifted = [customers(seed, labelled=True).query("Logins > 2").head(2200) for seed in (1, 2)]
    site.drop("2026-02", shifted[0])
    site.drop("2026-03", shifted[1].drop(columns="Left"))
    assert site.outcomes() == [("drift", "rejected"), ("stable", "keep")]


def test_decay_without_drift_retrains(site):
    site.drop("2026-06", customers(1, labelled=True, logins_effect=1.5))
    (cycle,) = site.run()
    assert (cycle.verdict, cycle.decision, cycle.champion) == ("stable", "promoted", "v2")
    assert "less accurate" in site.text(cycle)


def test_labels_that_come_later_measure_the_scores_as_issued(site):
    site.drop("2026-02", customers(1))
    site.run()
    site.drop("2026-02", customers(1, labelled=True))
    assert site.run() == []
    site.drop("2026-03", customers(2))
    site.run()
    measured = site.workspace.ledger.need(Measurement, as_of=date(2026, 2, 28))
    assert measured.metrics.roc_auc > 0.7
    assert measured.list_precision > 1.5 * measured.metrics.base_rate


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (in_cents, "balance"),
        (lambda frame: frame[:0], "no customers"),
        (lambda frame: frame[:1200], "60% fewer"),
        (lambda frame: pd.concat([frame, frame[:300]]), "Client No repeats in 300 rows"),
        (lambda frame: frame.drop(columns="Client No"), "Client No is missing"),
        (lambda frame: frame.drop(columns="Logins"), "Logins is missing"),
        (lambda frame: frame.assign(Left="Gone"), "neither Yes (left) nor No"),
        (lambda frame: customers(0, labelled=True)[::-1], "sent again"),
    ],
)
def test_a_broken_extract_gives_no_scores_and_says_why(site, damage, cause):
    site.drop("2026-02", damage(customers(1)))
    (cycle,) = site.run()
    assert (cycle.verdict, cycle.decision, cycle.scores, cycle.call_list) == (
        "broken",
        "quarantined",
        None,
        None,
    )
    assert site.text(cycle).startswith("There is no call list")
    assert cause in site.text(cycle)


@pytest.mark.parametrize("name", ["2026-02", "corrected_2026-02-28.csv"])
def test_a_corrected_file_is_picked_up_and_the_broken_one_never_trained_on(site, name):
    site.drop("2026-02", in_cents(customers(1, labelled=True)))
    site.run()
    assert site.train().outcome == "keep"
    site.drop(name, customers(1))
    assert site.outcomes() == [("stable", "keep")]


def test_an_accepted_change_passes_next_month_too(site):
    def merged(seed):
        frame = customers(seed)
        return frame.assign(Region=frame["Region"].mask(frame.index % 2 == 0, "Overseas"))

    site.drop("2026-02", merged(1))
    assert site.outcomes() == [("broken", "quarantined")]
    accept(site.workspace, "2026-02", "We merged", "lead")
    (cycle,) = site.run()
    assert cycle.call_list
    assert "lead let this extract through: We merged" in site.text(cycle)
    site.drop("2026-03", merged(2))
    site.drop("2026-04", in_cents(merged(3)))
    assert [verdict for verdict, _ in site.outcomes()] == ["drift", "broken"]


def test_a_file_that_cannot_be_scored_cannot_be_accepted(site):
    site.drop("2026-02", customers(1).drop(columns="Age"))
    site.run()
    with pytest.raises(Refused, match="Age is missing"):
        accept(site.workspace, None, "Please", None)


def test_a_file_cut_off_in_mid_row_is_not_taken_as_whole(site):
    path = site.drop("2026-02", customers(1))
    whole = path.read_bytes()
    path.write_bytes(whole[:-15])
    assert site.outcomes() == [("broken", "quarantined")]
    path.write_bytes(whole)
    assert site.outcomes() == [("stable", "keep")]


def test_a_file_that_is_still_open_for_writing_waits(site):
    with site.drop("2026-02", customers(1)).open("a"):
        assert site.run() == []
    assert len(site.run()) == 1


def test_suppression_comes_before_the_cut(site):
    frame = customers(1)
    site.drop("2026-02", frame)
    site.drop("do_not_contact_2026-01.csv", frame[["Client No"]][700:1500])
    site.drop("do_not_contact_2026-02.csv", frame[["Client No"]][:700].astype(int))
    closed = frame[1500:1600]
    site.drop("closures_2026-02.csv", closed[["Client No"]].assign(Closed="2026-02-10"))
    (cycle,) = site.run()
    listed = set(site.table(cycle.call_list)["customer_id"])
    assert len(listed) == 500
    assert listed <= set(frame["Client No"][1600:])
    assert not set(site.table(cycle.scores)["customer_id"]) & set(closed["Client No"])


@pytest.mark.parametrize(
    "name", ["do_not_contact_2026-02.csv", "do not contact.csv", "do_not_contact_2026-02.pdf"]
)
def test_a_suppression_file_that_cannot_be_used_stops_the_list_until_it_is_mended(site, name):
    site.drop("2026-02", customers(1))
    path = site.drop(name, pd.DataFrame({"Client No": [f"X-{n}" for n in range(50)]}))
    (stopped,) = site.run()
    assert stopped.scores and not stopped.call_list
    assert name in site.text(stopped)
    assert site.run() == []
    path.unlink()
    site.drop("do_not_contact_2026-02.csv", customers(1)[["Client No"]][:5])
    assert site.run()[0].call_list


def test_manual_approval_holds_even_the_first_model(unorchestrated, tmp_path):
    site = Site.init(tmp_path, customers(0, labelled=True), promotion={"approval": "manual"})
    (held,) = site.run()
    assert (held.decision, held.champion, held.call_list) == ("awaiting_approval", None, None)
    assert approve(site.workspace, None, "Card reviewed", "validator").who == "validator"
    (cycle,) = site.run()
    assert (cycle.decision, cycle.champion) == ("first_model", "v1")
    assert cycle.call_list


def test_without_a_key_rows_are_numbered_and_leavers_stay_off_the_list(unorchestrated, tmp_path):
    frame = customers(0, labelled=True).drop(columns="Client No")
    site = Site.init(tmp_path, frame)
    (cycle,) = site.run()
    rows = site.table(cycle.call_list)["customer_id"].astype(int) - 1
    assert set(frame["Left"][rows]) == {"No"}
    assert "no key column" in (site.root / cycle.report).read_text()
    site.drop("2026-02", customers(1).drop(columns="Client No"))
    assert site.outcomes() == [("stable", "keep")]


def test_simulated_data_is_refused_in_a_real_workspace(site):
    site.drop("simulated_2026-02.csv", customers(1))
    with pytest.raises(Refused, match="never mix"):
        site.run()


class Killed(BaseException):
    pass


MONTHS = {
    "2026-02": lambda: customers(1),
    "2026-03": lambda: in_cents(customers(2)),
    "2026-04": lambda: customers(3, older=12, labelled=True),
}


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations(list(MONTHS)),
    deaths=st.lists(st.lists(st.integers(0, 40), max_size=3), min_size=3, max_size=3),
)
def test_any_order_of_drops_reruns_and_deaths_gives_one_of_everything(
    site, tmp_path, monkeypatch, order, deaths
):
    site = site.copy(tmp_path / os.urandom(4).hex())

    def run_dying_after(steps):
        left = iter(range(steps))

        def step(title, work):
            result = work()
            if next(left, None) is None:
                raise Killed
            return result

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(engine, "named_step", step)
            site.run()

    for month, points in zip(order, deaths, strict=True):
        site.drop(month, MONTHS[month]())
        for point in points:
            run_dying_after(point)
    site.run()

    ledger = site.workspace.ledger
    cycles = [cycle.as_of.month for cycle in ledger.all(Cycle)]
    lists = [listed.as_of.month for listed in ledger.all(Listed)]
    # A month that comes after a later one's list is only learned from.
    assert sorted(cycles) == sorted(set(cycles)) and {1, 4} <= set(cycles)
    skipped = {int(entry.extract[5:7]) for entry in ledger.all(ListSkipped)}
    assert skipped <= {2} and lists == [month for month in sorted(cycles) if month not in {3, *skipped}]
    assert sorted({*cycles, *(int(each.extract[5:7]) for each in ledger.all(Backfill))}) == [1, 2, 3, 4]
    assert len([name for name in site.letters() if not name.startswith("notice")]) == len(cycles)
    extracts = [challenge.extract for challenge in ledger.all(Challenge)]
    assert len(extracts) == len(set(extracts)) >= 2
    assert site.run() == []
