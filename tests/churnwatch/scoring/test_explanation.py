from datetime import date

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.promotion.by_hand import approve
from churnwatch.scoring.explanation import explain_customer
from tests.workspaces import customers


def test_the_answer_is_the_one_issued_whatever_has_changed_since(site):
    extract = site.drop("2026-02", customers(1))
    (cycle,) = site.run()
    first, scores = site.table(cycle.call_list).iloc[0], site.table(cycle.scores)
    site.set(training={"families": ["forest"]}).train()
    approve(site.workspace, "v2", "A change", None)
    extract.unlink()

    listed = explain_customer(site.workspace, first["customer_id"].lstrip("0"), date(2026, 3, 15))
    assert (listed.as_of, listed.model, listed.status, listed.rank) == (date(2026, 2, 28), "v1", "listed", 1)
    assert listed.reasons[0] == first["reason_1"]
    safest = scores.loc[scores["churn_probability"].idxmin()]
    unlisted = explain_customer(site.workspace, safest["customer_id"], None)
    assert (unlisted.churn_probability, unlisted.status) == (safest["churn_probability"], "negative gain")


def test_an_unknown_customer_or_date_is_refused(site):
    with pytest.raises(Refused, match="no score of 2026-01-31"):
        explain_customer(site.workspace, "nobody", None)
    with pytest.raises(Refused, match="on or before 2025-01-01"):
        explain_customer(site.workspace, "1", date(2025, 1, 1))


def test_a_replaced_list_and_its_replacement_are_both_told(site):
    site.drop("2026-02", customers(1))
    first = site.table(site.run()[0].call_list)
    dropped, changed = first["customer_id"][:2]
    corrected = customers(1).query("`Client No` != @dropped")
    site.drop(
        "2026-02", corrected.assign(Logins=corrected["Logins"].mask(corrected["Client No"] == changed, 9))
    )
    site.run()

    now = explain_customer(site.workspace, changed, None)
    (then,) = now.replaced
    assert (now.edition, then.edition, then.status, then.status_as_issued, then.rank) == (
        2,
        1,
        "withdrawn",
        "listed",
        2,
    )
    assert (
        now.churn_probability
        < then.churn_probability
        == pytest.approx(first["churn_probability"][1], abs=1e-4)
    )
    gone = explain_customer(site.workspace, dropped, None)
    assert (gone.status, gone.reasons[0]) == ("withdrawn", first["reason_1"][0])


def test_the_closed_and_those_taken_off_late_are_told_so(site):
    site.drop("2026-02", customers(1))
    site.drop(
        "closures_2026-02-28.csv", pd.DataFrame({"Client No": ["00100007"], "closed_on": ["2026-02-10"]})
    )
    top = site.table(site.run()[0].call_list)["customer_id"][0]
    site.drop("do_not_contact_2026-02-28.csv", pd.DataFrame({"Client No": [top]}))
    site.run()

    late, closed = (explain_customer(site.workspace, key, None) for key in (top, "100007"))
    assert (late.status, late.status_as_issued, late.rank) == ("do not contact", "listed", 1)
    assert "taken off since" in late.why
    assert (closed.status, closed.churn_probability, "2026-02-10" in closed.why) == ("closed", None, True)
