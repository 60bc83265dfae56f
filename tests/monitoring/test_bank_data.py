from datetime import date

import pytest

from churnwatch.errors import Refused
from monitoring.bank_data import labelled_workspace
from tests.workspaces import customers


def test_a_malformed_extract_is_left_out(site):
    site.drop("2026-02", customers(1, labelled=True).drop(columns="Client No"))
    bank = labelled_workspace(site.workspace)
    assert bank.history(bank.settings.columns).labelled_dates() == [date(2026, 1, 31)]
    assert bank.notes == ["customers_2026-02.csv is broken, and left out."]


def test_a_workspace_without_labels_is_refused(site):
    for path in site.workspace.inbox.iterdir():
        path.unlink()
    site.drop("2026-02", customers(1))
    with pytest.raises(Refused, match="has labels yet"):
        labelled_workspace(site.workspace)
