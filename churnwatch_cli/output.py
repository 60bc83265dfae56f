"""Tables and sentences for people, or one JSON object for programs."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from churnwatch.errors import Failed, Refused, discreetly

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object; all else goes to standard error.")]
Reason = Annotated[str, typer.Option("--reason", help="Why; it is recorded in the ledger.")]
Who = Annotated[str | None, typer.Option("--by", help="Who decided; by default your login.")]
AsOf = Annotated[str | None, typer.Option("--as-of", metavar="DATE", help="Such as 2026-03-31 or 2026-03.")]
JSON_BEFORE_COMMAND = "CHURNWATCH_JSON"


@dataclass
class Output:
    console: Console
    data: dict[str, Any] = field(default_factory=dict)
    exit_code: int = 0

    def say(self, *lines: str, style: str = "") -> None:
        for line in lines:
            self.console.print(Text(_printable(line), style), soft_wrap=True)

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=None, header_style="bold", padding=(0, 3, 0, 0), pad_edge=False)
        for header in headers:
            table.add_column(header, overflow="fold")
        for row in rows:
            table.add_row(*(Text("–" if cell is None else _printable(str(cell))) for cell in row))
        if table.rows:
            self.console.print("", table, "", sep="\n")


def choose_format(as_json: Json = False) -> None:
    if as_json:
        os.environ[JSON_BEFORE_COMMAND] = "1"


@contextmanager
def command(as_json: bool = False) -> Iterator[Output]:
    """Exit 2 on a refusal and 1 on a failure, with the cause and no traceback."""
    as_json = bool(os.environ.pop(JSON_BEFORE_COMMAND, "")) or as_json
    with _stdout_kept_clean(as_json):
        output = Output(Console(highlight=False, width=None if sys.stdout.isatty() else 140))
        try:
            with discreetly():
                yield output
        except (Refused, Failed) as error:
            print(f"Error: {_printable(str(error))}", file=sys.stderr)
            output.data, output.exit_code = {"error": str(error)}, 2 if isinstance(error, Refused) else 1
    if as_json:
        print(json.dumps(output.data, indent=2, default=str))
    raise typer.Exit(output.exit_code)


@contextmanager
def _stdout_kept_clean(wanted: bool) -> Iterator[None]:
    """By descriptor, so that it holds for libraries in C and for child processes too."""
    kept = os.dup(1)
    if wanted:
        os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def _printable(text: str) -> str:
    """A header or a category must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
