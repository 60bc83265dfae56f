from datetime import date, timedelta

import pytest

from churnwatch.errors import Failed
from churnwatch.scoring import extract
from monitoring.mail.notices import report_overdue
from tests.workspaces import customers


def test_an_overdue_extract_is_mailed_once_but_not_straight_after_a_cycle(site):
    workspace = site.set(inbox={"overdue_days": 45}).workspace
    assert report_overdue(workspace, date(2026, 3, 1)) == []
    assert "overdue" in report_overdue(workspace, date.today())[0]
    assert len(site.letters()) == 1
    for days in (10, 11):
        report_overdue(workspace, date.today() + timedelta(days))
    assert site.letters() == ["2026-01-31-list", "overdue-2026-01-31"]


def test_a_failure_goes_to_the_data_scientist_without_what_the_error_quoted(site, smtp, monkeypatch):
    site.set(email=smtp.settings).drop("2026-02", customers(1))
    with monkeypatch.context() as patch:
        patch.delenv("CHURNWATCH_DEBUG")
        patch.setattr(extract, "customer_values", lambda *_: float("Marker Customer"))
        for _ in range(2):
            with pytest.raises(Failed, match="Unexpected ValueError") as failure:
                site.run()
    assert smtp.recipients == [["data@bank.test"]]
    assert "Marker" not in smtp.messages[0].get_content() + str(failure.value)
    assert site.outcomes() == [("stable", "keep")]
    assert smtp.recipients[1:] == [["team@bank.test"]]
