import csv
from datetime import date

import pytest

from churnwatch.errors import Refused
from churnwatch.retention.call_list import list_notes, write_csv
from churnwatch.retention.plan import STATUSES
from churnwatch.settings.retention import RetentionSettings


def written(call_list, path):
    write_csv(call_list, path)
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_text_stays_text_and_numbers_stay_numbers(awkward_list, tmp_path):
    rows = written(awkward_list(), tmp_path / "calls.csv")
    assert rows[0] == {
        "customer_id": "007",
        "rank": "1",
        "churn_probability": "0.6",
        "risk_tier": "high",
        "customer_value": "1000",
        "value_at_risk": "600",
        "expected_gain": "170",
        "reason_1": "'-2 products",
        "action": "Call",
        "'=note": "'+44 20",
        "rank (extract)": "http://example.org",
        "owed": "-12.5",
    }
    assert rows[1]["customer_id"] == "'=1+1"
    assert [row["'=note"] for row in rows[1:]] == ["'-x", "'@a", "' =b", "<r><t>&</r>", ""]


def test_an_empty_list_is_its_header(awkward_list, tmp_path):
    assert written(awkward_list(capacity=0), tmp_path / "calls.csv") == []
    assert (tmp_path / "calls.csv").read_text().startswith("customer_id,rank,")


def test_a_carried_column_must_exist(awkward_list):
    with pytest.raises(Refused, match=r"retention\.carry names 'phone'"):
        awkward_list(carry=("phone",))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"suppressed": False}, "There is no do-not-contact file"),
        ({"suppressed": True}, "asked not to be called: 2."),
        ({"suppressed": False, "keyed": False}, "no key column"),
    ],
)
def test_the_notes_say_what_was_checked(options, said):
    notes = list_notes(dict.fromkeys(STATUSES, 2), RetentionSettings(), as_of=date(2026, 3, 31), **options)
    assert said in " ".join(notes)
