"""The commands that train models and put them live."""

import os
from pathlib import Path
from typing import Annotated

import typer

from churnwatch_cli.arguments import parse_date, require_reason
from churnwatch_cli.output import Json, Reason, Who, command

app = typer.Typer()

TITLES = {
    "roc_auc": "ROC AUC",
    "pr_auc": "PR AUC",
    "top_decile_lift": "Top-decile lift",
    "brier": "Brier score",
}
OUTCOMES = {
    "first_model": "is live",
    "promoted": "is live",
    "rejected": "was not put live",
    "awaiting_approval": "waits for `churnwatch approve`",
    "keep": "is nothing new",
}


@app.command()
def train(as_json: Json = False) -> None:
    """Train a candidate through DVC, and put it live if it passes the gate."""
    from churnwatch.store.versions import open_version
    from churnwatch.workspace import Workspace
    from churnwatch_cli.orchestrated import orchestrated

    with command(as_json) as output:
        workspace = Workspace.open()
        keras = ["churnwatch.models.keras_classifier"] * ("network" in workspace.settings.training.families)
        with orchestrated(workspace, "flows.retraining", "great_expectations", *keras, "catboost"):
            from flows.retraining import retrain

            challenge = retrain(str(workspace.root))
        assert challenge  # only a cycle's training fails quietly
        version = open_version(workspace, str(challenge.version))
        figures, intervals = version.evaluation.headlines(), version.evaluation.metrics.intervals
        output.table(
            ["On unseen customers", "Value", "95% interval"],
            [(TITLES[n], f"{figures[n]:.3f}", f"{i.low:.3f} to {i.high:.3f}") for n, i in intervals.items()],
        )
        notes, outcome = version.manifest.notes, OUTCOMES[challenge.outcome]
        output.say(
            *notes, f"Model {version.name} ({version.model.description}) {outcome}: {challenge.reason}."
        )
        output.say(f"Model card: {version.folder / 'card.html'}")
        output.data = {
            "model": version.name,
            "promoted": challenge.outcome in ("first_model", "promoted"),
            "decision": challenge.outcome,
            "reason": challenge.reason,
            "metrics": figures,
            "features": version.model.features,
            "excluded": version.spec.columns.excluded,
            "left_out": version.manifest.left_out,
            "notes": notes,
        }


@app.command()
def approve(
    reason: Reason,
    version: Annotated[
        str | None, typer.Argument(help="Such as v3; by default the winner that waits.")
    ] = None,
    who: Who = None,
    as_json: Json = False,
) -> None:
    """Put a model live by hand."""
    from churnwatch.promotion.by_hand import approve
    from churnwatch.workspace import Workspace

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        output.data["champion"] = approve(workspace, version, require_reason(reason), who).lineage[-1]
        output.say(f"Model {output.data['champion']} is live.")


@app.command()
def rollback(reason: Reason = "no reason given", who: Who = None, as_json: Json = False) -> None:
    """Go back to the model that was live before this one."""
    from churnwatch.promotion.by_hand import roll_back
    from churnwatch.workspace import Workspace

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        output.data["champion"] = roll_back(workspace, reason, who).lineage[-1]
        output.say(f"Model {output.data['champion']} is live again.")


@app.command()
def compare(first: str, second: str, as_json: Json = False) -> None:
    """Compare two versions, such as v1 and v2, on the same customers, none of whom either has seen."""
    from churnwatch.promotion.head_to_head import compare_versions
    from churnwatch.workspace import Workspace

    with command(as_json) as output:
        found = compare_versions(Workspace.open(), first, second)
        output.data = found.model_dump(mode="json") | {"summary": found.sentence}
        pairs = {"ROC AUC": found.roc_auc, "Calibration error": found.calibration_error}
        output.table(
            ["", first, second, f"{second} less {first}, {found.confidence:.0%} interval"],
            [
                (title, f"{pair.first:.3f}", f"{pair.second:.3f}", f"{pair.low:+.3f} to {pair.high:+.3f}")
                for title, pair in pairs.items()
            ],
        )
        output.say(found.sentence)


@app.command()
def adopt(reason: Reason = "no reason given", who: Who = None, as_json: Json = False) -> None:
    """Make the settings of the newest `dvc exp run -S` those of production."""
    from churnwatch.store.challenges import person
    from churnwatch.store.experiments import adopt_experiment, in_words
    from churnwatch.workspace import Workspace

    with command(as_json) as output, (workspace := Workspace.open()).locked():
        adoption = adopt_experiment(workspace.root, workspace.ledger, person(who), reason)
        output.data = {"experiment": adoption.experiment, "settings": adoption.values}
        output.say(
            f"Adopted {in_words(adoption.values)}, from experiment {adoption.experiment}. "
            "The next training uses that; `churnwatch train` starts one now."
        )


@app.command(hidden=True)
def stage(name: str) -> None:
    """Run one stage of dvc.yaml. DVC calls this."""
    from tasks.experiment import as_dvc_sees_it
    from tasks.stages import CUTOFF, run_stage

    with command(), as_dvc_sees_it(Path.cwd()) as workspace:
        run_stage(workspace, name, parse_date(os.environ.get(CUTOFF) or None))
