import json

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from churnwatch.retention.measured import measure_results
from churnwatch.store.scores import standing_assignments
from churnwatch_cli.main import app
from tests.workspaces import customers

FEBRUARY = customers(1)
OFFERS = {"fee waiver": {"cost": 15}, "better rate": {"cost": 30, "only": {"Balance": {"at_least": 20_000}}}}


@pytest.fixture
def campaign(site):
    retention = {"capacity": 300, "control_share": 0.3, "offers": OFFERS, "adviser_column": "Region"}
    site.set(retention=retention | {"adviser_capacities": {"West": 40}, "deliver_to": "shared/lists"})
    (site.root / "shared").mkdir()
    site.drop("2026-02", FEBRUARY)
    return site


def command(site, monkeypatch, *arguments):
    monkeypatch.chdir(site.root)
    monkeypatch.setattr("churnwatch_cli.orchestrated.run_cycles", lambda workspace: (site.run(), []))
    done = CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout[done.stdout.index("{\n") :])


def test_each_adviser_gets_a_list_of_their_size_with_offers_that_their_customers_may_get(campaign):
    (cycle,) = campaign.run()
    calls = campaign.table(cycle.call_list).merge(FEBRUARY, left_on="customer_id", right_on="Client No")
    assert calls["assigned_to"].value_counts().to_dict() == {"North": 130, "South": 130, "West": 40}
    assert (calls["assigned_to"] == calls["Region"]).all()
    assert calls["Balance"][calls["planned_offer"] == "better rate"].min() >= 20_000
    west = campaign.root / "shared/lists/2026-02-28/call_list_2026-02-28_West.xlsx"
    assert len(pd.read_excel(west)) == 40 and west.stat().st_mode & 0o044 == 0o044
    assert "3 lists for advisers, in shared/lists/2026-02-28" in campaign.text(cycle)


def test_a_drive_that_is_away_holds_up_no_list_and_gets_it_later(campaign):
    (campaign.root / "shared").rmdir()
    (cycle,) = campaign.run()
    assert "could not be put in shared/lists" in campaign.text(cycle)
    (campaign.root / "shared").mkdir()
    campaign.run()
    assert len(list(campaign.root.glob("shared/lists/2026-02-28/*.xlsx"))) == 4


def test_a_workbook_that_comes_back_gives_outcomes_opt_outs_and_second_tries(campaign, monkeypatch):
    campaign.run()
    book = openpyxl.load_workbook(campaign.root / "shared/lists/2026-02-28/call_list_2026-02-28_West.xlsx")
    sheet = book.active
    assert len(sheet.data_validations.dataValidation) == 4
    column = {cell.value: cell.column for cell in sheet[1]}
    keys = [cell.value for cell in sheet["A"][1:]]
    for row in range(2, 42):
        entries = (
            {"reached": "no"}
            if row < 12
            else {"reached": "yes", "offer": "fee waiver", "outcome": "accepted"}
        )
        for name, value in (entries | ({"do_not_call_again": "yes"} if row == 2 else {})).items():
            sheet.cell(row, column[name], value)
    book.save(returned := campaign.workspace.inbox / "Kopie von Anrufliste.xlsx")
    campaign.run()
    returned.unlink()

    results = measure_results(campaign.workspace)
    assert (results.calls.reached, results.calls.outcomes) == (30, {"accepted": 30})
    campaign.drop("2026-03", FEBRUARY.assign(Balance=FEBRUARY["Balance"] + 1))
    again = set(campaign.table(campaign.run()[-1].call_list)["customer_id"]) & set(keys)
    assert again == set(keys[1:10])

    arms = standing_assignments(campaign.workspace)
    held_back = arms["customer_id"][arms["arm"] == "held back"]
    closures = pd.DataFrame({"Client No": held_back[::2], "closed_on": "2026-05-20"})
    campaign.drop("closures_2026-08.csv", closures)
    monkeypatch.setattr("churnwatch.labels.closures.find_gaps", lambda *_: [])
    shown = command(campaign, monkeypatch, "results")
    assert shown["outcome"]["listed"] == 500 + 300
    assert [group["name"] for group in shown["by_adviser"]] == ["North", "South", "West"]
    page = (campaign.root / "data/reports/results.html").read_text()
    assert all(
        text in page for text in ("The calls kept customers", "By offer", "By adviser", "data:image/png")
    )


def test_a_preview_records_nothing_and_a_reissue_keeps_every_arm(campaign, monkeypatch):
    ledger = campaign.workspace.ledger.path.read_bytes()
    previewed = campaign.table(command(campaign, monkeypatch, "preview")["call_list"])
    assert campaign.workspace.ledger.path.read_bytes() == ledger and not list(campaign.root.glob("shared/*"))
    assert campaign.table(campaign.run()[-1].call_list).equals(previewed)

    first = standing_assignments(campaign.workspace).set_index("customer_id")
    campaign.set(retention={"capacity": 200, "control_share": 0.05})
    assert (
        len(campaign.table(command(campaign, monkeypatch, "reissue", "--reason", "Ill")["call_list"])) == 200
    )
    second = standing_assignments(campaign.workspace).set_index("customer_id")
    both = second.index.intersection(first.index)
    assert len(both) > 200 and second.loc[both, ["arm", "offer"]].equals(first.loc[both, ["arm", "offer"]])
    explained = command(campaign, monkeypatch, "explain", previewed["customer_id"][0])
    assert (explained["edition"], [each["edition"] for each in explained["replaced"]]) == (2, [1])
