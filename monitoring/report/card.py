"""A model version's card, for whoever validates it."""

from churnwatch.files import write_text
from churnwatch.labels.definition import define_leaving
from churnwatch.models.tree_views import tree_picture, tree_rules
from churnwatch.settings.history import LabelSettings
from churnwatch.settings.tables import TableSettings
from churnwatch.store.challenges import Challenge
from churnwatch.store.versions import Version
from churnwatch.training.records import Contest
from monitoring.report.charts import Chart, calibration_chart, profit_chart
from monitoring.report.pages import render


def contest_of(version: Version) -> Contest:
    return Contest.model_validate_json(version.read("contest.json"))


def write_model_card(version: Version, challenge: Challenge) -> None:
    settings = version.manifest.settings
    tables = TableSettings.model_validate(settings.get("tables", {}))
    page = render(
        "card.html",
        version=version,
        challenge=challenge,
        leaving=define_leaving(tables, LabelSettings.model_validate(settings["labels"]).horizon_months),
        contest=contest_of(version),
        rules=tree_rules(version.model) or [],
        tree=Chart("The tree's top levels", tree_picture(version.model) or b""),
        calibration=calibration_chart(version.evaluation.calibration),
        chart=profit_chart(version.evaluation.profit),
    )
    write_text(version.folder / "card.html", page)
