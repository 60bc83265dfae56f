"""The simulated bank's raw tables, with an id on each transaction as most banks have."""

from churnwatch.setup.hints import Hints
from churnwatch.simulation import RawTables
from tasks.create import init_workspace
from tests.workspaces import QUICK, Site


def iterate_months(bank):
    """Yield each month-end with its tables, for ever."""
    raw_tables, event_count = RawTables(bank), 0
    while True:
        tables = raw_tables.next_month()
        transactions = tables["transactions"].reset_index(drop=True)
        transactions.insert(
            0, "transaction_id", [f"T{event_count + index:09}" for index in transactions.index]
        )
        event_count += len(transactions)
        del tables["complaints"]
        yield bank.as_of, tables | {"transactions": transactions}
        bank.advance()


def init_site(directory, data, horizon):
    hints = Hints.typed([f"labels.horizon_months={horizon}"])
    workspace, _ = init_workspace(directory / "workspace", data, hints, None, None)
    assert workspace.settings.tables.events[0].id == "transaction_id"
    return Site(workspace.root).set(**QUICK)
