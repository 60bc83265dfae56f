"""What leaving means in a workspace, in one sentence."""

from churnwatch.settings.tables import TableSettings
from churnwatch.wording import count


def define_leaving(tables: TableSettings, horizon: int) -> str | None:
    """None where extracts or closures files say who left."""
    months = count(horizon, "month")
    if not tables.events:
        return None
    account = f"{' or '.join(tables.main_products)} account".strip()
    posted = [kind for table in tables.events if table.activity for kind in table.by_bank]
    closing = f"closing the last {account} within {months}"
    silence = f"no activity of the customer's own for the next {months}"
    silence += f" (what the bank posts doesn't count: {', '.join(posted)})" if posted else ""
    meanings = {"closed": closing, "dormant": silence, "either": f"{closing}, or {silence}"}
    return f"Leaving means {meanings[tables.churn]}."
