"""The commands that run cycles, and steer them."""

from typing import Annotated

import typer

from churnwatch_cli.arguments import require_reason
from churnwatch_cli.output import Json, Reason, Who, command

app = typer.Typer()


@app.command()
def run(as_json: Json = False) -> None:
    """Run one cycle for each new extract in the inbox, oldest first."""
    from churnwatch_cli.orchestrated import run_cycles, show_cycles
    from tasks.housekeeping import open_for_run

    with command(as_json) as output:
        workspace = open_for_run()
        cycles, notes = run_cycles(workspace)
        show_cycles(output, workspace, cycles)
        output.say(*([] if cycles else ["Nothing new in the inbox."]), *notes)
        output.data["notes"] = notes


@app.command()
def accept(
    reason: Reason,
    extract: Annotated[str | None, typer.Argument(help="Its date or name; by default the newest.")] = None,
    who: Who = None,
    as_json: Json = False,
) -> None:
    """Let a quarantined extract through, when the change that it shows is real."""
    from churnwatch.workspace import Workspace
    from tasks.accept import accept

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        file = accept(workspace, extract, require_reason(reason), who)
        output.say(f"{file.name} is accepted. The next `churnwatch run` handles it.")
        output.data = {"accepted": file.name, "as_of": file.as_of}
