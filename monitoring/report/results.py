"""What the calls achieved, as a page for the retention lead's manager."""

from pathlib import Path

from churnwatch.files import write_text
from churnwatch.retention.outcome import Figure
from churnwatch.retention.records import ListDetails
from churnwatch.retention.results import Group, Results
from churnwatch.store.records import setup_of
from churnwatch.workspace import Workspace
from monitoring.report.charts import Chart, interval_chart
from monitoring.report.pages import render

MOST_CHARTED = 15


def write_results_page(workspace: Workspace, results: Results) -> Path:
    splits = {"offer": results.by_offer, "segment": results.by_segment, "adviser": results.by_adviser}
    last, path = workspace.ledger.last(ListDetails), workspace.data / "reports" / "results.html"
    page = render(
        "results.html",
        results=results,
        overall=_charts([Group(name="All calls", outcome=results.outcome)]),
        splits=[(name, groups, _charts(groups)) for name, groups in splits.items() if groups],
        last=last,
        simulated=setup_of(workspace.ledger).simulated,
    )
    write_text(path, page)
    return path


def _charts(groups: list[Group]) -> list[Chart]:
    """Of the largest groups that have an outcome. Totals would make a large group look like a good one."""
    outcomes = {group.name: group.outcome for group in groups if group.outcome}
    largest = sorted(outcomes, key=lambda name: -outcomes[name].listed)[:MOST_CHARTED]
    shown = {name: outcome for name, outcome in outcomes.items() if name in largest}
    figures: dict[str, dict[str, Figure]] = {
        "Customers saved, for each 100 listed": {
            name: o.churn_prevented.times(100) for name, o in shown.items()
        },
        "Value saved after costs, for each listed": {
            name: o.net_value.times(1 / o.listed) for name, o in shown.items()
        },
    }
    return [interval_chart(title, by_name) for title, by_name in figures.items() if by_name]
