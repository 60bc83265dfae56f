"""The command that reads the bank's database."""

from datetime import date
from typing import Annotated

import typer

from churnwatch.errors import Refused
from churnwatch_cli.arguments import parse_date
from churnwatch_cli.output import AsOf, Json, command

app = typer.Typer()

Months = Annotated[int, typer.Option(min=1, max=240, help="How many month-ends to ask the query for.")]


@app.command()
def fetch(months: Months = 1, as_of: AsOf = None, as_json: Json = False) -> None:
    """Save input.query's rows to the inbox, for the months that it lacks. --as-of asks for one date anew."""
    from churnwatch.runtime.database_timeouts import apply_timeouts
    from churnwatch.sources.answers import fetch_months, query_dates
    from churnwatch.workspace import Workspace

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        if not (query := workspace.settings.input.query):
            raise Refused("There is no input.query in params.yaml.")
        days = query_dates(query, months, date.today(), parse_date(as_of))
        if months > 1 or not as_of:
            days = sorted(set(days) - set(workspace.scan().newest_by_date()))
        with apply_timeouts(workspace.settings.compute):
            counts = fetch_months(query, days, workspace.inbox)
        output.table(["Extract", "Rows"], [(day, f"{rows:,}") for day, rows in counts.items()])
        output.say(
            "The next `churnwatch run` handles them." if any(counts.values()) else "Nothing was saved."
        )
        output.data = {"fetched": [{"as_of": day, "rows": rows} for day, rows in counts.items()]}
