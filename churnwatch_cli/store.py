"""The commands that show what the store holds, and take customers out of it."""

from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from churnwatch_cli.arguments import parse_date
from churnwatch_cli.output import Json, Who, command

if TYPE_CHECKING:
    from churnwatch.store.challenges import Challenge
    from tasks.status import Status

app = typer.Typer()

ROWS_SHOWN = 12


@app.command()
def status(as_json: Json = False) -> None:
    """Show what is live and why, and the ledger's cycles, models and decisions."""
    from churnwatch.workspace import Workspace
    from tasks.status import read_status

    with command(as_json) as output:
        status = read_status(Workspace.open(), date.today())
        output.data = status.model_dump(mode="json")
        output.say(f"{_what_is_live(status)}{' [simulated data]' if status.simulated else ''}", style="bold")
        output.table(
            ["Extract", "Hash", "Verdict", "Decision", "Champion", "Call list"],
            [
                (c.as_of, c.extract[-12:], c.verdict, c.decision, c.champion, c.call_list)
                for c in status.cycles[-ROWS_SHOWN:]
            ],
        )
        output.table(
            ["Model", "Hash", "Cut-off", "At the gate", "ROC AUC, on the same customers", "Why"],
            [
                (m.version, m.fingerprint, m.attempt.cutoff, m.outcome, _against_champion(m), m.reason)
                for m in status.models[-ROWS_SHOWN:]
            ],
        )
        output.table(["When", "Decision", "By", "Why"], _decisions(status)[-ROWS_SHOWN:])
        output.say(*status.notes)


@app.command()
def prune(
    before: Annotated[str | None, typer.Option(metavar="DATE", help="All of extracts before it.")] = None,
    customer: Annotated[list[str] | None, typer.Option(metavar="KEY", help="All of this customer.")] = None,
    who: Who = None,
    as_json: Json = False,
) -> None:
    """Remove customers' rows from all that Churnwatch wrote. Opt-outs and running control groups hold."""
    from churnwatch.workspace import Workspace
    from tasks.prune import prune

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        pruned = prune(workspace, parse_date(before), customer or [], who)
        output.data = asdict(pruned)
        dates = ", ".join(map(str, pruned.dates))
        output.say(f"Pruned the scores of {dates}." if dates else "No stored scores had such rows.")
        output.say("The cache and the training tables are cleared.", *pruned.notes)
        if pruned.bank_files:
            output.table(["The bank's own files in data/inbox that still have them"], zip(pruned.bank_files))
        if pruned.edited_files:
            output.table(
                ["Lists that people have saved, which may still have them"], zip(pruned.edited_files)
            )
        if pruned.bank_files or pruned.edited_files:
            output.say("Churnwatch never changes those files. Change or delete them yourself.")
        if customer:
            output.say("Later runs leave these customers out, until `churnwatch opt-in` lifts that.")


def _what_is_live(status: Status) -> str:
    if not status.champion:
        return "No model is live."
    last = status.promotions[-1]
    how = "passed the gate" if last.action == "gate" else f"{last.action} by {last.who}"
    return f"Model {status.champion} is live since {last.at:%Y-%m-%d} ({how}): {last.why}"


def _against_champion(challenge: Challenge) -> str | None:
    """Each version's own figure is from other rows than the next one's, so the two don't compare."""
    auc = challenge.comparison and challenge.comparison.roc_auc
    return f"{auc.challenger:.3f} against {challenge.against}'s {auc.champion:.3f}" if auc else None


def _decisions(status: Status) -> list[tuple[date, str, str, str]]:
    decisions = [
        (p.at, f"{p.action}: {p.lineage[-1] if p.lineage else 'no model'} live", p.who, p.why)
        for p in status.promotions
        if p.action != "gate"
    ]
    decisions += [(a.at, f"accept: {a.extract}", a.who, a.why) for a in status.acceptances]
    decisions += [(a.at, f"adopt: {', '.join(a.values)}", a.who, a.why) for a in status.adoptions]
    return [(at.date(), what, who, why) for at, what, who, why in sorted(decisions, key=lambda row: row[0])]
