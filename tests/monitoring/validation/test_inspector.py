"""The same slips through `run`, `check` and a first training."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from churnwatch.history.known_files import files_known_on, newest_cutoff
from churnwatch.simulation import Bank, write_month
from churnwatch.store.records import Review
from churnwatch.store.versions import require_champion
from monitoring.records.observations import Measurement
from monitoring.validation.history import inspect_history
from tasks.accept import accept
from tasks.check import check_file
from tests.workspaces import Site, customers

KEY = "Client No"


def same_customers(month, *, labelled=False):
    """January's, with balances that move."""
    frame = customers(0, labelled=labelled)
    return frame.assign(
        Balance=(frame["Balance"] * np.random.default_rng(month).lognormal(0, 0.1, 3000)).round(2)
    )


def flipped(frame):
    return frame.assign(Left=frame["Left"].map({"Yes": "No", "No": "Yes"}))


def in_cents(frame):
    return frame.assign(Balance=frame["Balance"] * 100)


def said(site, cycle):
    return " ".join(site.text(cycle).split())


def history(folder, frames):
    folder.mkdir()
    for month, frame in enumerate(frames, 1):
        frame.to_csv(folder / f"customers_2025-{month:02}.csv", index=False)
    return folder


def in_training(site):
    workspace = site.workspace
    inbox = workspace.scan()
    found = inspect_history(workspace, files_known_on(workspace, inbox, newest_cutoff(inbox)))
    return {file.name: inspection for file, inspection in found.items()}


def left_out(site):
    return {name: found.faults[0].cause for name, found in in_training(site).items() if found.faults}


SLIPS = [
    (lambda frame: frame.assign(**{KEY: "DE" + frame[KEY]}), "written differently"),
    (lambda frame: frame.assign(**{KEY: frame[KEY].str.replace("0000", "77", n=1)}), "taken their place"),
    (lambda frame: frame[:2250], "cut short"),
    (flipped, "look swapped"),
    (lambda frame: frame.assign(Left=frame["Left"].mask(frame.index >= 1500)), "partly filled in"),
    (lambda frame: frame.rename(columns={"Left": "Gekündigt"}), "to input.aliases"),
]


def test_each_slip_is_broken_in_check_and_run_and_the_correction_gets_the_list(site):
    site.drop("2026-02", same_customers(2))
    site.run()
    for slip, cause in SLIPS:
        path = site.drop("2026-03", slip(same_customers(3, labelled=True)))
        (finding,) = check_file(site.workspace, path, None).findings
        (cycle,) = site.run()
        assert (cycle.verdict, cycle.call_list) == ("broken", None)
        assert cause in finding.cause and cause in said(site, cycle)
    site.drop("2026-03", same_customers(3))
    assert site.run()[0].call_list


@pytest.mark.parametrize(("place", "slip"), [(0, 0), (0, 3), (1, 1), (1, 2), (2, 4)])
def test_a_first_training_leaves_out_the_month_with_the_slip(unorchestrated, tmp_path, place, slip):
    frames = [same_customers(month, labelled=True) for month in range(4)]
    frames[place] = SLIPS[slip][0](frames[place])
    site = Site.init(tmp_path, history(tmp_path / "files", frames))
    ((name, cause),) = left_out(site).items()
    assert (name, SLIPS[slip][1] in cause) == (f"customers_2025-0{place + 1}.csv", True)
    assert accept(site.workspace, name, "It is right", None).name == name


def test_a_choice_of_customers_is_checked_for_its_labels_but_not_its_size(site, tmp_path):
    def verdict(frame):
        frame.to_csv(tmp_path / "some.csv", index=False)
        return check_file(site.workspace, tmp_path / "some.csv", None).verdict

    some = same_customers(2, labelled=True)[:2000]
    assert [verdict(some), verdict(flipped(some))] == ["stable", "broken"]


def test_a_flip_is_seen_when_no_earlier_extract_is_left(site):
    for path in site.workspace.inbox.iterdir():
        path.unlink()
    site.drop("2026-02", flipped(customers(1, labelled=True)))
    assert site.outcomes() == [("broken", "quarantined")]


def test_flipped_labels_that_come_later_are_not_measured(site):
    site.drop("2026-02", customers(1))
    site.run()
    site.drop("2026-03", customers(2))
    site.run()
    site.drop("2026-02", flipped(customers(1, labelled=True)))
    site.drop("2026-04", customers(3))
    cycle = site.run()[-1]
    assert (cycle.verdict, cycle.decision) == ("stable", "keep")
    assert "customers_2026-02.csv is broken, and in quarantine. The two values" in said(site, cycle)
    assert [each for each in site.workspace.ledger.all(Measurement) if each.as_of.month == 2] == []


def test_with_no_model_an_extract_has_the_verdict_that_training_gives_it(unorchestrated, tmp_path):
    site = Site.init(tmp_path, customers(0, labelled=True), promotion={"approval": "manual"})
    site.run()
    site.drop("2026-02", in_cents(customers(1, labelled=True)))
    (cycle,) = site.run()
    assert (cycle.verdict, "unit seems to have changed" in said(site, cycle)) == ("broken", True)
    accept(site.workspace, None, "A new currency", None)
    site.set(promotion={"approval": "automatic"})
    assert site.outcomes() == [("stable", "first_model")]
    manifest = require_champion(site.workspace).manifest
    assert [day.month for day in manifest.labelled] == [2]
    assert [*manifest.left_out.values()] == [
        ["It is from before the change that was accepted for 2026-02-28."]
    ]


def test_the_suggested_aliases_give_the_list(site):
    names = {"Logins": "Anmeldungen", "Balance": "balance_eur", "Sex": "Geschlecht", KEY: "Kunde"}
    site.drop("2026-02", customers(1).rename(columns=names))
    (cycle,) = site.run()
    aliases = dict(re.findall(r'add "([^"]+)": "([^"]+)" to input.aliases', said(site, cycle)))
    assert aliases == {header: column for column, header in names.items()}
    assert site.set(input={"aliases": aliases}).outcomes() == [("stable", "keep")]


@pytest.mark.parametrize(
    ("earlier", "note"),
    [
        (lambda frame: frame.drop(columns="Logins"), "counts as empty up to here."),
        (lambda frame: frame.assign(Logins=None), "counts as empty up to here."),
        (lambda frame: frame.rename(columns={"Logins": "Visits"}), '"Visits": "Logins" to input.aliases'),
    ],
)
def test_months_from_before_a_column_count(site, earlier, note):
    site.drop("2025-11", earlier(customers(1, labelled=True)))
    site.drop("2025-12", earlier(customers(2, labelled=True)))
    november, december, january = in_training(site).values()
    assert november.faults + december.faults + january.faults + november.notes == []
    assert note in december.notes[0]


def test_a_new_column_is_mentioned_once_and_adopted_with_the_months_that_lack_it(site):
    def with_calls(seed):
        frame = customers(seed, labelled=True)
        return frame.assign(Calls=np.random.default_rng(seed).poisson(1 + 2 * (frame["Left"] == "Yes")))

    site.drop("2026-02", customers(1, labelled=True))
    site.drop("2026-03", with_calls(2))
    site.drop("2026-04", with_calls(3))
    assert ["not used: Calls" in said(site, cycle) for cycle in site.run()] == [False, True, False]
    site.set(
        columns={"numbers": [*site.workspace.settings.columns.numbers, "Calls"]}, history={"backtests": 0}
    )
    site.train()
    champion = require_champion(site.workspace)
    assert ("Calls" in champion.model.features, len(champion.manifest.labelled)) == (True, 4)
    site.drop("2026-05", with_calls(4).drop(columns="Left"))
    assert site.outcomes() == [("stable", "keep")]


@pytest.mark.parametrize("column", ["Logins", "Balance"])
def test_a_dropped_column_takes_one_step(site, column):
    site.drop("2026-02", customers(1).drop(columns=column))
    assert f'add "{column}": "dropped" to columns.excluded' in said(site, site.run()[0])
    site.set(columns={"excluded": site.workspace.settings.columns.excluded | {column: "dropped"}})
    (cycle,) = site.run()
    assert (cycle.verdict, cycle.decision, bool(cycle.call_list)) == ("stable", "promoted", True)


def test_a_column_that_the_newest_extract_lacks_is_still_a_fault_in_training(unorchestrated, tmp_path):
    site = Site.init(tmp_path, customers(0, labelled=True))
    site.drop("2026-02", customers(1, labelled=True).drop(columns="Logins"))
    assert list(left_out(site)) == ["customers_2026-02.csv"]


def test_accepting_shifted_columns_puts_no_rare_value_in_the_ledger(site):
    def shifted(seed):
        frame = customers(seed)
        phones = np.random.default_rng(seed).integers(4915110000000, 4915119999999, len(frame))
        return frame.assign(Region=frame["Surname"], Sex=frame["Surname"], Balance=phones, Age=phones)

    frame = shifted(1)
    site.drop("2026-02", frame)
    site.run()
    accept(site.workspace, None, "Looks fine", None)
    site.drop("2026-03", shifted(2))
    assert [bool(cycle.scores) for cycle in site.run()] == [True, True]
    with closing(sqlite3.connect(site.workspace.ledger.path)) as database:
        stored = " ".join(body for (body,) in database.execute("select body from entries"))
    assert re.findall(r"Name\d+", stored) == []
    assert set(re.findall(r"491511\d{7}", stored)) & set(frame["Balance"].astype(str)) == set()


def test_a_file_without_its_header_names_no_customer(site):
    customers(1).to_csv(site.workspace.inbox / "customers_2026-02.csv", index=False, header=False)
    assert site.outcomes() == [("broken", "quarantined")]
    assert b"Name0" not in site.workspace.ledger.path.read_bytes()


def test_a_year_of_the_simulated_bank_raises_nothing(unorchestrated, tmp_path):
    bank = Bank(2500, seed=5, start="2022-01-31")
    for _ in range(9):
        write_month(bank, tmp_path / "files")
        bank.advance()
    site = Site.init(tmp_path, tmp_path / "files", history={"backtests": 0})
    assert site.run()[0].call_list
    for _ in range(12):
        write_month(bank, site.workspace.inbox)
        bank.advance()
        assert all(cycle.call_list for cycle in site.run())
    reviews = site.workspace.ledger.all(Review)
    assert [(r.verdict, r.advice) for r in reviews] == [("stable", [])] * 13
    assert [note for review in reviews for note in review.notes if "closure" in note] == []
    assert require_champion(site.workspace).manifest.left_out == {}


def with_islands(seed, share, **more):
    frame = customers(seed, **more)
    return frame.assign(Region=frame["Region"].mask(frame.index < share * len(frame), "Islands"))


@pytest.mark.parametrize("labelled_at_once", [True, False])
def test_training_keeps_what_a_cycle_passed_although_its_neighbour_differs(
    unorchestrated, tmp_path, labelled_at_once
):
    site = Site.init(tmp_path, customers(0, labelled=True))
    site.run()
    months = {"2026-02": (1, 0.08), "2026-03": (2, 0), "2026-04": (3, 0.08)}
    site.set(promotion={"approval": "manual"})
    for month, islands in months.items():
        site.drop(month, with_islands(*islands, labelled=labelled_at_once))
        assert site.run()[-1].verdict != "broken"
    for month, islands in months.items():
        site.drop(month, with_islands(*islands, labelled=True))
    assert left_out(site) == {}


def test_other_values_that_come_with_late_labels_are_judged(site):
    for seed, month in enumerate(["2026-02", "2026-03"], 1):
        site.drop(month, customers(seed))
        site.run()
    site.drop("2026-02", in_cents(customers(1, labelled=True)))
    assert [*left_out(site)] == ["customers_2026-02.csv"]


def test_an_accepted_unit_is_never_learned_together_with_the_old_one(site):
    for seed in (1, 2, 3, 4):
        site.drop(f"2025-0{seed}", customers(seed, labelled=True))
    site.drop("2026-06", in_cents(customers(5)))
    assert site.outcomes() == [("broken", "quarantined")]
    accept(site.workspace, None, "Cents from now on", None)
    site.run()
    site.drop("2026-07", in_cents(customers(6)))
    site.run()
    site.drop("2026-06", in_cents(customers(5, labelled=True)))
    causes = left_out(site)
    assert [*causes] == [name for name in in_training(site) if name < "customers_2026-06"]
    assert set(causes.values()) == {"It is from before the change that was accepted for 2026-06-30."}
