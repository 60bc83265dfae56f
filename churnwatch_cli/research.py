"""The commands that explore a bank's data and rerun the papers' experiments on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from churnwatch.errors import Refused
from churnwatch_cli.arguments import parse_date
from churnwatch_cli.output import AsOf, Json, command
from churnwatch_cli.workspaces import Churned, Key, Label, Pairs, Reading, typed_hints

if TYPE_CHECKING:
    from churnwatch.setup.hints import Hints
    from churnwatch.studies.labelled import LabelledData
    from churnwatch.workspace import Workspace

app = typer.Typer()

Data = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A labelled extract, instead of the workspace.")
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write, instead of data/reports.")]


@app.command()
def profile(
    data: Data = None,
    out: Out = None,
    label: Label = None,
    churned: Churned = None,
    key: Key = None,
    as_of: AsOf = None,
    pairs: Pairs = None,
    reading: Reading = None,
    as_json: Json = False,
) -> None:
    """Explore the data on one page: distributions, churn by column, correlations and segments."""
    from tasks.profile import write_profile

    with command(as_json) as output:
        with _opened(data, typed_hints(pairs, reading, label, churned, key), parse_date(as_of)) as (
            bank,
            workspace,
        ):
            page = _folder(out, workspace, "profile") / "profile.html"
            found = write_profile(bank, page)
        segments = [(each.label, f"{each.customers:,}", f"{each.churn:.1%}") for each in found.segments]
        output.say(*bank.notes, f"Of {found.customers:,} customers, {found.churn:.1%} left.")
        output.table(["Segments that stand out", "Customers", "Left"], segments)
        output.say(f"Wrote {page}.")
        output.data = {
            "page": page.resolve(),
            "customers": found.customers,
            "churn": found.churn,
            "segments": [
                {"segment": s.label, "customers": s.customers, "churn": s.churn} for s in found.segments
            ],
        }


@app.command()
def study(
    name: Annotated[str, typer.Argument(help="macro, trees, cards, hyperparameters or recall.")],
    data: Data = None,
    out: Out = None,
    label: Label = None,
    churned: Churned = None,
    key: Key = None,
    as_of: AsOf = None,
    macro: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Macro series as CSV files.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Each has its own split and fits.")] = 3,
    rows: Annotated[int | None, typer.Option(min=200, help="Use a sample of this many rows.")] = None,
    pairs: Pairs = None,
    reading: Reading = None,
    as_json: Json = False,
) -> None:
    """Rerun a paper's experiments, beside its figures and Churnwatch's default model."""
    from churnwatch.dates import date_in_name
    from churnwatch.history.loading import current_macro
    from churnwatch.macro.releases import combine
    from churnwatch.settings.params import Settings
    from churnwatch.studies.material import find_study, gather, last_day_of, read_macro
    from tasks.study import write_study

    with command(as_json) as output:
        chosen, day = find_study(name), parse_date(as_of)
        series = read_macro(macro, Settings()) if macro and chosen.uses_macro else combine([])
        if data and len(series):
            day = day or date_in_name(data.name) or last_day_of(series)
        with _opened(data, typed_hints(pairs, reading, label, churned, key), day) as (bank, workspace):
            if workspace and chosen.uses_macro and not macro:
                series, sources = current_macro(workspace)
                bank.notes.extend(sources)
            material = gather(chosen, bank, series, rows)
        folder = _folder(out, workspace, f"study-{name}")
        results = write_study(chosen, bank, material, seeds, folder).round(4)
        results = results.astype(object).where(results.notna(), None)
        headline = results[results["metric"] == chosen.metrics[0]]
        output.table([column.capitalize() for column in results], headline.to_numpy().tolist())
        output.say(*material.notes, f"Wrote results.csv, seeds.csv and study.html to {folder}.")
        output.data = {
            "study": name,
            "results": folder.resolve() / "results.csv",
            "page": folder.resolve() / "study.html",
            "papers_data": material.papers_data,
            "rows": len(material.rows),
            "seeds": seeds,
            "notes": material.notes,
        }


@contextmanager
def _opened(
    data: Path | None, hints: Hints, as_of: date | None
) -> Iterator[tuple[LabelledData, Workspace | None]]:
    """A workspace is locked while its data is read."""
    from churnwatch.setup.hints import Hints
    from churnwatch.workspace import Workspace
    from monitoring.bank_data import labelled_file, labelled_workspace

    if data:
        yield labelled_file(data, hints, as_of), None
        return
    if hints != Hints() or as_of:
        raise Refused(
            "--label, --churned, --id, --set, --input and --as-of describe a file. Name it with --data."
        )
    workspace = Workspace.open()
    with workspace.locked():
        yield labelled_workspace(workspace), workspace


def _folder(out: Path | None, workspace: Workspace | None, name: str) -> Path:
    if out and out.is_file():
        raise Refused(f"--out {out} is a file. Name a folder.")
    return out or (workspace.data / "reports" / name if workspace else Path(name))
