from churnwatch.store.challenges import Challenge
from tests.workspaces import customers


def test_after_a_lost_challenge_the_report_says_whom_the_customers_are_like(site):
    site.set(promotion={"approval": "manual"}).drop("2026-02", customers(1, older=12, labelled=True))
    site.run()
    ledger = site.workspace.ledger
    ledger.add(ledger.last(Challenge).model_copy(update={"outcome": "rejected"}))
    site.drop("2026-03", customers(2, older=12))
    report = (site.root / site.run()[-1].report).read_text()
    assert "Nothing that matters has changed since 28 February 2026" in report
    assert "distance from the extract of 28 February 2026" in report
    assert "like those that the model knows" not in report
