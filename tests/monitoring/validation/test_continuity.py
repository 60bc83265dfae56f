"""Each extract against the ones before it, without a workspace."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.dates import add_months
from churnwatch.keys import KEY
from churnwatch.labels.closures import Closures
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.params import Settings
from churnwatch.simulation import Bank, Scenario
from churnwatch.sources.extracts import read_extract
from monitoring.validation.continuity import Continuity
from monitoring.validation.roster import Roster
from tests.workspaces import customers

START = date(2022, 1, 31)


def simulated(months, scenario=None, size=3000, seed=3):
    """Extracts with the label that the next six months gave them, and all closures."""
    bank, extracts = Bank(size, seed=seed, start=str(START), scenario=scenario), []
    for _ in range(months + 6):
        extracts.append(bank.extract().drop(columns="full_name"))
        bank.advance()
    closed = bank.closures()
    for month, extract in enumerate(extracts):
        leavers = closed["customer_id"][closed["closed_on"] <= pd.Timestamp(add_months(START, month + 6))]
        extract["left"] = extract["customer_id"].isin(leavers).astype(int)
    return extracts[:months], closed.rename(columns={"customer_id": KEY})


@pytest.fixture(scope="module")
def bank():
    return simulated(4)


@pytest.fixture
def follow(tmp_path):
    """What is found in each extract from `since` on, when all before it were good."""

    def found(extracts, closed=None, key="customer_id", label="left", values=("1", "0"), since=-1):
        rest = extracts[0].drop(columns=[key, label], errors="ignore")
        numbers = tuple(rest.select_dtypes("number"))
        columns = ColumnSettings(
            key=key,
            label=label,
            churned=values[0],
            stayed=values[1:],
            numbers=numbers,
            categories=tuple(rest.drop(columns=list(numbers))),
        )
        settings, rosters = Settings(columns=columns), []
        for month, frame in enumerate(extracts):
            frame.to_parquet(tmp_path / "extract.parquet", index=False)
            day = add_months(START, month)
            extract = read_extract(tmp_path / "extract.parquet", day, columns, settings)
            rosters.append(Roster(day, lambda extract=extract: extract))
        continuity = Continuity(settings, None if closed is None else Closures(closed, rosters[-1].as_of))
        results = [continuity.judge(rosters[at], rosters[:at]) for at in range(len(rosters))[since:]]
        return [text for each in results for text in (*(f.cause for f in each.faults), *each.notes)]

    return found


def rekeyed(change):
    return lambda frame: frame.assign(customer_id=change(frame["customer_id"]))


def every(nth, change):
    return rekeyed(lambda keys: keys.mask(np.arange(len(keys)) % nth == 0, change(keys)))


def other_numbers(keys):
    return (keys.astype(int) + 50_000_000).astype(str)


@pytest.mark.parametrize("with_closures", [True, False])
@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (rekeyed(lambda keys: "DE-" + keys), "written differently"),
        (every(50, lambda keys: keys + "x"), "written differently"),
        (rekeyed(other_numbers), "others have taken their place"),
        (every(10, other_numbers), "others have taken their place"),
        (rekeyed(lambda keys: np.roll(keys, 1)), "renumbered"),
        (rekeyed(lambda keys: keys.sample(frac=1, random_state=0).to_numpy()), "renumbered"),
        (lambda frame: frame[:2250], "cut short"),
        (lambda frame: frame[:2900], "cut short"),
        (lambda frame: frame[300:], "incomplete"),
        (lambda frame: frame.sample(frac=0.92, random_state=0), "incomplete"),
        (lambda frame: frame[frame["region"] != frame["region"].iloc[0]], "no closure"),
    ],
)
def test_changed_keys_and_vanished_customers(follow, bank, with_closures, slip, cause):
    extracts = [frame.drop(columns="left") for frame in bank[0]]
    (found,) = follow([*extracts[:3], slip(extracts[3])], bank[1] if with_closures else None)
    assert cause in found


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (rekeyed(lambda keys: "DE-" + keys), "written differently"),
        (lambda frame: frame.sample(frac=0.75, random_state=0), "incomplete"),
    ],
)
def test_one_earlier_extract_can_be_enough(follow, bank, slip, cause):
    (found,) = follow([bank[0][0], slip(bank[0][1])])
    assert cause in found


def test_a_few_who_vanish_are_counted(follow, bank):
    extracts = [frame.drop(columns="left") for frame in bank[0]]
    found = follow([*extracts[:3], extracts[3][15:]], bank[1])
    assert found == ["About 15 customers of 2022-03-31 are gone with no closure."]


def relabelled(change):
    return lambda frame, last: frame.assign(left=change(frame["left"]))


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (relabelled(lambda left: 1 - left), "look swapped"),
        (relabelled(lambda left: left.mask(left.index % 2 == 0)), "empty for 50%"),
        (relabelled(lambda left: left.mask((left == 0) & (left.index % 2 == 0))), "partly filled"),
        (relabelled(lambda left: left.mask(left.index > 1500, 0)), "stretch of 5"),
        (relabelled(lambda left: left.mask(left.index < 1500, 0)), "stretch of 5"),
        (relabelled(lambda left: left.mask(left.index > 1500, 1 - left)), "swapped in about 50% of the file"),
        (relabelled(lambda left: left.mask(left.index % 5 > 1, 0)), "says that only"),
        (relabelled(lambda left: np.roll(left, 1)), "other rows"),
        (
            lambda frame, last: frame.assign(
                left=frame["customer_id"].isin(last["customer_id"][last["left"] == 1]) * 1
            ),
            "stale",
        ),
    ],
)
def test_labels_that_are_not_the_outcomes(follow, bank, slip, cause):
    extracts = bank[0]
    (found,) = follow([*extracts[:3], slip(extracts[3], extracts[2])], bank[1])
    assert cause in found


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda left: "No", "nobody left where Region is South"),
        (lambda left: left.map({"Yes": "No", "No": "Yes"}), "swapped where Region is South"),
    ],
)
def test_labels_that_are_wrong_in_one_region(follow, wrong, cause):
    before, after = (customers(seed, labelled=True).drop(columns="Surname") for seed in (0, 1))
    after["Left"] = after["Left"].mask(after["Region"] == "South", wrong(after["Left"]))
    (found,) = follow([before, after], key="Client No", label="Left", values=("Yes", "No"))
    assert cause in found


def test_a_flip_of_an_even_label_shows_in_its_links(follow):
    def even(seed):
        frame = customers(seed, 9000, labelled=True).drop(columns="Surname")
        frame = frame.groupby("Left").head(1000)
        return (
            frame.rename(columns={"Client No": "customer_id"})
            .assign(left=(frame["Left"] == "Yes") * 1)
            .drop(columns="Left")
        )

    assert follow([even(0), even(1)]) == []
    (found,) = follow([even(0), even(1).assign(left=lambda frame: 1 - frame["left"])])
    assert "look swapped" in found


def test_real_change_is_no_fault_of_the_labels(follow):
    def then(frame):
        extracts = [each.drop(columns="Surname") for each in (customers(0, 9000, labelled=True), frame)]
        return follow(extracts, key="Client No", label="Left", values=("Yes", "No"))

    later = customers(1, 9000, labelled=True)
    assert then(customers(1, labelled=True, logins_effect=1.5)) == []
    assert then(later.query("Logins > 4 and Age < 45")) == []
    assert then(later.sort_values("Left", ascending=False)) == []


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    ("scenario", "size", "with_closures"),
    [
        (Scenario(), 400, False),
        (Scenario(), 3000, True),
        (Scenario(rate_shock=3, new_joiners=6), 3000, False),
        (Scenario(new_reasons=6), 3000, True),
    ],
)
def test_a_simulated_year_raises_nothing(follow, scenario, size, with_closures, labelled):
    extracts, closed = simulated(13, scenario, size)
    extracts = extracts if labelled else [frame.drop(columns="left") for frame in extracts]
    assert follow(extracts, closed if with_closures else None, since=0) == []


@pytest.mark.parametrize(
    ("name", "key", "label", "values"),
    [
        ("Churn_Modelling.csv", "CustomerId", "Exited", ("1", "0")),
        ("BankChurners.csv", "CLIENTNUM", "Attrition_Flag", ("Attrited Customer", "Existing Customer")),
        ("Telco-Customer-Churn.csv", "customerID", "Churn", ("Yes", "No")),
    ],
)
@pytest.mark.parametrize("cut", ["in order", "at random", "overlapping", "numbered anew"])
def test_a_year_of_public_batches_raises_nothing(follow, real_data, name, key, label, values, cut):
    table = pd.read_csv(real_data / name, na_values=" ").filter(regex="^(?!Naive|Surname|RowNumber)")
    table = table if cut == "in order" else table.sample(frac=1, random_state=0)
    batches = [table.iloc[rows] for rows in np.array_split(np.arange(len(table)), 12)]
    if cut == "overlapping":
        batches = [table.sample(frac=0.6, random_state=month) for month in range(12)]
    if cut == "numbered anew":
        batches = [batch.assign(**{key: np.arange(1, len(batch) + 1)}) for batch in batches]
    assert follow(batches, key=key, label=label, values=values, since=0) == []
