"""Write a cycle's report and its email, and close the cycle."""

from pathlib import Path

from churnwatch.retention.list_files import call_list_path
from churnwatch.store.records import Review
from churnwatch.workspace import Workspace
from monitoring.pending import circumstances
from monitoring.records import Cycle
from monitoring.report.briefing import brief
from monitoring.report.gathering import gather
from monitoring.report.publishing import publish


def write_report(workspace: Workspace, review: Review) -> Cycle:
    file, view = review.file, gather(workspace, review)
    folder, briefing = workspace.reports(file.as_of), brief(view)
    publish(workspace, view)

    def relative(path: Path) -> str:
        return str(path.relative_to(workspace.root))

    cycle = Cycle(
        as_of=file.as_of,
        extract=file.id,
        verdict=view.review.verdict,
        decision=view.decision,
        champion=view.champion,
        scores=relative(folder / "scores.csv") if view.this_month else None,
        call_list=relative(call_list_path(workspace, file.as_of, ".csv")) if view.listing else None,
        report=relative(folder / "report.html"),
        email=relative(folder / "email.eml"),
        circumstances=circumstances(workspace, workspace.scan()),
        summary=[f"{briefing.headline}. {briefing.answer}", *briefing.changed, *briefing.done],
        edition=view.edition,
        inbox_notes=view.inbox_notes,
    )
    workspace.ledger.add(cycle)
    return cycle
