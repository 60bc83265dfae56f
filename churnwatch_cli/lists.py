"""The commands that try a call list out, redo it, and lift opt-outs."""

from typing import Annotated

import typer

from churnwatch_cli.arguments import require_reason
from churnwatch_cli.output import Json, Reason, Who, command

app = typer.Typer()


@app.command()
def preview(as_json: Json = False) -> None:
    """Write the list that `run` would make for the newest date. It records and sends nothing."""
    from churnwatch.workspace import Workspace
    from tasks.preview import NOT_ISSUED, draft_preview, write_preview

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        drafted = draft_preview(workspace)
        path, details = write_preview(workspace, drafted), drafted.draft.details
        notes = [*details.notes, *details.findings, *drafted.caveats]
        output.say(NOT_ISSUED, style="bold")
        output.say(*notes, f"The calls are estimated to bring {details.expected_gain:,.0f} after their cost.")
        output.say("", f"Call list: {path}")
        output.data = details.model_dump(include={"as_of", "counts", "expected_gain"})
        output.data |= {"call_list": str(path), "champion": drafted.version, "notes": notes}


@app.command()
def reissue(reason: Reason, who: Who = None, as_json: Json = False) -> None:
    """Replace the newest list, by today's files, settings and champion. Each customer keeps their arm."""
    from churnwatch.workspace import Workspace
    from churnwatch_cli.orchestrated import run_cycles, show_cycles
    from tasks.preview import draft_preview
    from tasks.reissue import list_to_reissue, withdraw_by_hand

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        why, listed = require_reason(reason), list_to_reissue(workspace)
        draft_preview(workspace)  # if no list can be made, the old one stands
        withdraw_by_hand(workspace, listed, why, who)
        cycles, notes = run_cycles(workspace)
        show_cycles(output, workspace, cycles)
        output.say(*notes)
        output.data |= {"call_list": output.data["cycles"][-1]["call_list"], "notes": notes}


@app.command("opt-in")
def opt_in(
    reason: Reason,
    customers: Annotated[list[str] | None, typer.Argument(help="Their keys.")] = None,
    file: Annotated[str | None, typer.Option(metavar="NAME", help="All that came from this file.")] = None,
    who: Who = None,
    as_json: Json = False,
) -> None:
    """Lift opt-outs and erasures, so that those customers may be called again."""
    from churnwatch.retention.opt_outs import lift_opt_outs
    from churnwatch.store.challenges import person
    from churnwatch.wording import count
    from churnwatch.workspace import Workspace
    from monitoring.revising import store_entries

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        store_entries(workspace, workspace.scan())
        lifted = lift_opt_outs(workspace, customers or [], file, person(who), require_reason(reason))
        output.say(
            f"Lifted the opt-outs of {count(lifted.customers, 'customer')}. "
            "A later do-not-contact file that names them bars them again."
        )
        output.data = {"lifted": lifted.customers}
