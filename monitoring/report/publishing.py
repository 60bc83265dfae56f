"""Writing a cycle's report, and posting its email."""

from churnwatch.files import atomically, fingerprint, write_text
from churnwatch.retention.list_files import call_list_path
from churnwatch.scoring.scores_csv import write_issued_scores
from churnwatch.store.records import Review
from churnwatch.workspace import Workspace
from monitoring.mail.notices import format_list_email_name
from monitoring.mail.outbox import Letter, post
from monitoring.report.briefing import brief
from monitoring.report.cycle import cycle_email, draw_charts, report_page
from monitoring.report.gathering import gather
from monitoring.report.results import write_results_page
from monitoring.report.view import CycleView


def publish(workspace: Workspace, view: CycleView) -> None:
    folder, settings, name = workspace.reports(view.as_of), workspace.settings.email, _letter_name(view)
    if view.this_month:
        write_issued_scores(workspace, view.as_of)
    charts = draw_charts(view)
    write_text(folder / "report.html", report_page(view, charts))
    extras = [
        (settings.attach_evidently and view.drift, folder / "evidently.html"),
        (settings.attach_call_list and view.listing, call_list_path(workspace, view.as_of, ".xlsx")),
    ]
    files = [folder / "report.html", *(path for wanted, path in extras if wanted and path.exists())]
    if view.results and view.results.outcome:
        files.append(write_results_page(workspace, view.results))
    to = tuple(dict.fromkeys(settings.to + (settings.technical if brief(view).needs_a_specialist else ())))
    kept = post(workspace, name, cycle_email(view, charts, name, settings, to, files), to)
    if kept.exists():  # else it was pruned
        with atomically(folder / "email.eml") as draft:
            draft.write_bytes(kept.read_bytes())


def publish_amendment(workspace: Workspace, review: Review) -> list[str]:
    """Returns what the email says, unless it has been posted before."""
    view = gather(workspace, review)
    if workspace.ledger.last(Letter, name=_letter_name(view)):
        return []
    publish(workspace, view)
    briefing = brief(view)
    return [f"{briefing.headline}. {briefing.answer}"]


def _letter_name(view: CycleView) -> str:
    """After what the email says, so a cycle that is run again to the same end sends no second."""
    if view.list_stopped and not view.amendments:
        return f"{view.review.extract}-stopped-{fingerprint(view.list_stopped, view.edition)[:6]}"
    if view.listing is None and not view.amendments:
        return f"{view.review.extract}-{view.decision}"
    return format_list_email_name(view.as_of, view.edition, len(view.amendments))
