"""The commands that say why a customer was listed, and what the calls achieved."""

import typer

from churnwatch_cli.arguments import parse_date
from churnwatch_cli.explaining import show_explanation
from churnwatch_cli.output import AsOf, Json, command

app = typer.Typer()


@app.command()
def explain(customer: str, as_of: AsOf = None, as_json: Json = False) -> None:
    """Show one customer's score as it was issued, its reasons, and why they were or weren't listed."""
    from churnwatch.scoring.explanation import explain_customer
    from churnwatch.workspace import Workspace

    with command(as_json) as output:
        found = explain_customer(Workspace.open(), customer, parse_date(as_of))
        output.data = found.model_dump(mode="json")
        show_explanation(output, found)


@app.command()
def results(as_json: Json = False) -> None:
    """Show what the calls achieved, against the customers who were held back."""
    from churnwatch.retention.measured import measure_results
    from churnwatch.workspace import Workspace
    from monitoring.report.results import write_results_page

    with command(as_json) as output:
        measured = measure_results(workspace := Workspace.open())
        page = write_results_page(workspace, measured)
        output.data = measured.model_dump(mode="json") | {"summary": measured.sentences(), "page": page}
        output.say(*measured.sentences(), "", f"By offer, segment and adviser: {page}")
