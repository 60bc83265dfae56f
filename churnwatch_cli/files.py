"""The commands that take one file, and record nothing."""

from pathlib import Path
from typing import Annotated

import typer

from churnwatch.wording import count
from churnwatch_cli.arguments import parse_date
from churnwatch_cli.output import AsOf, Json, command

app = typer.Typer()

VERDICTS = {
    "stable": "is stable: its customers are like those that the model knows.",
    "drift": "shows drift: the file is sound, but its customers have changed.",
    "broken": "is broken.",
    "too_few_rows": "is sound, but has too few rows to compare. It can be scored.",
}


@app.command()
def check(file: Path, as_of: AsOf = None, as_json: Json = False) -> None:
    """Validate a file and compare it with the champion's reference. Exit 2 if it is broken."""
    from churnwatch.workspace import Workspace
    from tasks.check import check_file

    with command(as_json) as output:
        checked = check_file(Workspace.open(), file, parse_date(as_of))
        output.say(f"{file.name} {VERDICTS[checked.verdict]}", style="bold")
        output.table(
            ["Columns", "Cause"], [(", ".join(f.columns) or None, f.cause) for f in checked.findings]
        )
        output.say(*checked.notes)
        output.exit_code = 2 if checked.verdict == "broken" else 0
        output.data = {
            "verdict": checked.verdict,
            "columns": list(
                dict.fromkeys(column for finding in checked.findings for column in finding.columns)
            ),
            "findings": [finding.model_dump() for finding in checked.findings],
            "notes": checked.notes,
        }


@app.command()
def score(
    file: Path,
    out: Annotated[Path, typer.Option(metavar="CSV", help="Where to write the scores.")],
    as_of: AsOf = None,
    as_json: Json = False,
) -> None:
    """Score every row of a file, in order. A broken file is refused."""
    from churnwatch.workspace import Workspace
    from tasks.check import score_file

    with command(as_json) as output:
        rows, notes = score_file(Workspace.open(), file, parse_date(as_of), out)
        output.say(*notes, f"Wrote {count(rows, 'score')} to {out}.")
        output.data = {"rows": rows, "out": out.resolve(), "notes": notes}
