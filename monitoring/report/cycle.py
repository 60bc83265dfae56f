"""A cycle's report and its email."""

from email.message import EmailMessage
from pathlib import Path

from churnwatch.settings.operation import EmailSettings
from churnwatch.wording import plain_name
from monitoring.mail.message import attach, new_message
from monitoring.report.briefing import brief
from monitoring.report.charts import Chart, health_chart, shift_chart
from monitoring.report.pages import render
from monitoring.report.view import CycleView

MOST_SHIFTS = 2


def draw_charts(view: CycleView) -> list[Chart]:
    """The columns that changed most, or else the risk itself; then churn over time."""
    charts = []
    if view.drift and view.drift.predictions:
        changed = [(plain_name(name), shift) for name, shift in view.drift.columns.items() if shift.flagged]
        shifts = changed[:MOST_SHIFTS] or [("chance of leaving (%)", view.drift.predictions)]
        charts += [shift_chart(f"Customers by {name}", shift) for name, shift in shifts]
    if len(view.months) > 1:
        charts.append(health_chart(view.months))
    return charts


def report_page(view: CycleView, charts: list[Chart]) -> str:
    return render("report.html", view=view, briefing=brief(view), charts=charts)


def cycle_email(
    view: CycleView,
    charts: list[Chart],
    name: str,
    settings: EmailSettings,
    to: tuple[str, ...],
    files: list[Path],
) -> EmailMessage:
    briefing = brief(view)
    values = {"view": view, "briefing": briefing, "charts": charts}
    message = new_message(briefing.subject, render("email.txt", **values), name, settings, to)
    message.add_alternative(render("email.html", **values), subtype="html", cte="quoted-printable")
    page = message.get_body(("html",))
    assert isinstance(page, EmailMessage)
    for number, chart in enumerate(charts):
        page.add_related(chart.png, "image", "png", cid=f"<chart{number}@churnwatch>", disposition="inline")
    for path in files:
        attach(message, path)
    return message
