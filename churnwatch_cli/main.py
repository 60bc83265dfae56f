"""The `churnwatch` command. Commands import what they need when they run, so the quick ones stay quick."""

import os
from typing import Annotated

import typer

from churnwatch_cli import (
    audit,
    cycles,
    databases,
    files,
    lists,
    models,
    output,
    research,
    services,
    store,
    workspaces,
)

app = typer.Typer(
    help="Predict which of a bank's customers will leave, watch the model, and list whom to call.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (workspaces, cycles, lists, services, models, files, databases, store, audit, research):
    app.add_typer(commands.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"churnwatch {version('churnwatch')}")
        raise typer.Exit


@app.callback()
def _options(
    as_json: output.Json = False,
    _: Annotated[bool, typer.Option("--version", help="Print the release.", callback=_show_version)] = False,
) -> None:
    output.choose_format(as_json)


def main() -> None:
    os.umask(0o077)  # all that is written may hold customers' data
    app()
