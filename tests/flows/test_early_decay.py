from churnwatch.simulation import Bank, Scenario, write_month
from churnwatch.store.records import Review
from tests.workspaces import Site


def test_new_reasons_for_leaving_are_reported_long_before_their_labels_are_whole(unorchestrated, tmp_path):
    bank = Bank(10_000, start="2024-01-31", scenario=Scenario(new_reasons=8))
    for _ in range(7):
        write_month(bank, tmp_path / "history")
        bank.advance()
    site = Site.init(tmp_path, tmp_path / "history")
    site.run()
    for _ in range(2):
        write_month(bank, site.workspace.inbox)
        bank.advance()
    quiet, warned = site.run()
    assert [review.decay_is_early for review in site.workspace.ledger.all(Review)] == [False, False, True]
    assert "with care" in site.text(warned) and "with care" not in site.text(quiet)
