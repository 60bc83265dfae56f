"""The commands that make a workspace."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from churnwatch_cli.arguments import parse_date
from churnwatch_cli.output import AsOf, Json, command
from churnwatch_cli.prompts import ask_at_terminal

if TYPE_CHECKING:
    from churnwatch.settings.columns import ColumnSettings
    from churnwatch.setup.hints import Hints

app = typer.Typer()

Data = Annotated[
    Path | None, typer.Option(help="One extract, or a folder of extracts and closures, or of raw tables.")
]
Label = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that says who left.")]
Churned = Annotated[str | None, typer.Option(metavar="VALUE", help="The label's value for those who left.")]
Key = Annotated[
    str | None, typer.Option("--id", metavar="COLUMN", help="The column that identifies customers.")
]
Pairs = Annotated[
    list[str] | None, typer.Option("--set", metavar="SECTION.KEY=VALUE", help="Any setting of params.yaml.")
]
Reading = Annotated[
    list[str] | None, typer.Option("--input", metavar="NAME=VALUE", help="Short for --set input.NAME=VALUE.")
]


def typed_hints(
    pairs: list[str] | None,
    reading: list[str] | None,
    label: str | None,
    churned: str | None,
    key: str | None,
) -> Hints:
    from churnwatch.setup.hints import Hints

    inputs = [f"input.{pair.removeprefix('input.')}" for pair in reading or []]
    return Hints.typed([*inputs, *(pairs or [])], label=label, churned=churned, key=key)


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path(), as_json: Json = False) -> None:
    """Build a simulated bank, and run several months of cycles on it."""
    from churnwatch_cli.orchestrated import run_cycles, show_cycles
    from flows.server import prefect_server
    from monitoring.records import Cycle
    from tasks.demo import deliver_next_month, prepare_demo

    with command(as_json) as output:
        workspace = prepare_demo(folder)
        with workspace.locked(), prefect_server(workspace):
            deliver_next_month(workspace)
            run_cycles(workspace)
            while deliver_next_month(workspace):
                run_cycles(workspace)
        output.say("", "A simulated bank: its customers and its economy are not real.", style="bold")
        show_cycles(output, workspace, workspace.ledger.all(Cycle))


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    data: Data = None,
    events: Annotated[
        Path | None, typer.Option(help="A table of dated events. It may be the only input.")
    ] = None,
    accounts: Annotated[Path | None, typer.Option(help="The table of accounts, for --events.")] = None,
    time: Annotated[str | None, typer.Option(metavar="COLUMN", help="The events' date.")] = None,
    amount: Annotated[str | None, typer.Option(metavar="COLUMN", help="The events' amount.")] = None,
    tables: Annotated[
        list[str] | None, typer.Option("--table", metavar="NAME=SQL", help="A raw table from the database.")
    ] = None,
    churn: Annotated[
        str | None, typer.Option(metavar="closed|dormant|either", help="What leaving means in raw tables.")
    ] = None,
    horizon: Annotated[
        int | None, typer.Option(metavar="MONTHS", help="Within how many months leaving counts: 6.")
    ] = None,
    label: Label = None,
    churned: Churned = None,
    key: Key = None,
    as_of: AsOf = None,
    macro: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Macro series as CSV files.")] = None,
    query: Annotated[str | None, typer.Option(metavar="SQL", help="Short for --set input.query=SQL.")] = None,
    months: Annotated[
        int | None, typer.Option(min=1, max=240, help="Month-ends to ask the query for: 12.")
    ] = None,
    pairs: Pairs = None,
    reading: Reading = None,
    as_json: Json = False,
) -> None:
    """Make a workspace: copy the data in, work out each column's role, and write params.yaml."""
    from churnwatch.setup.questions import nobody
    from churnwatch.setup.tables.given import Given, parse_queries
    from churnwatch.setup.tables.telling import describe_joins
    from tasks.create import init_workspace

    with command(as_json) as output:
        short = {"input.query": query, "tables.churn": churn, "labels.horizon_months": horizon}
        pairs = [*(f"{name}={value}" for name, value in short.items() if value is not None), *(pairs or [])]
        hints = typed_hints(pairs, reading, label, churned, key)
        given = Given(None, events, accounts, time, amount, parse_queries(tables or []))
        ask = nobody if as_json else partial(ask_at_terminal, output)
        workspace, notes = init_workspace(
            folder, data, hints, parse_date(as_of), macro, months=months, tables=given, ask=ask
        )
        columns = workspace.settings.columns
        raw = workspace.settings.tables
        if raw.events:
            output.table(["Table", "Holds", "Joins on"], describe_joins(raw))
        output.table(["Column", "Role"], _roles(columns))
        output.say(*notes, f"Check {folder / 'params.yaml'}, then: cd {folder} && churnwatch run")
        output.data = {
            "workspace": workspace.root,
            **columns.model_dump(),
            "tables": raw.model_dump(),
            "notes": notes,
        }


def _roles(columns: ColumnSettings) -> list[tuple[str, str]]:
    from churnwatch.event_names import EVENT_PREFIX
    from churnwatch.wording import plain_name

    derived = [column for column in columns.inputs if column.startswith(EVENT_PREFIX)]
    roles: dict[str | None, str] = {
        columns.key: "key",
        columns.label: f"label: {columns.churned} means left",
    }
    kinds = {
        "number": columns.numbers,
        "category": columns.categories,
        "date, as the months since": columns.dates,
    }
    roles.update((column, kind) for kind, names in kinds.items() for column in names)
    roles.update((column, f"left out: {reason}") for column, reason in columns.excluded.items())
    extras = {
        columns.tenure: f"tenure in {columns.tenure_unit}",
        columns.balance: "balance",
        columns.age: "age",
    }
    rows = [
        (plain_name(c) if c.startswith(EVENT_PREFIX) else c, f"{role} ({extras[c]})" if c in extras else role)
        for c, role in roles.items()
        if c and c not in derived
    ]
    return rows + [(f"{len(derived)} features", "from the tables, as of each month-end")] * bool(derived)
