"""Churnwatch's own cycle on a workspace, month by month. Only Prefect's engine and DVC are left out."""

from datetime import date
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from benchmarks.replay.models import Models
from benchmarks.replay.worlds import Result, World
from churnwatch.dates import add_months
from churnwatch.keys import KEY
from churnwatch.runtime.progress import say
from churnwatch.setup.starter import create_workspace
from churnwatch.store.challenges import Challenge
from churnwatch.store.records import Setup
from tasks.accept import accept
from tests.workspaces import Site, without_orchestration

# Nobody is called in these histories, so no list may change whom the models learn from.
NO_CALLS = {"retention": {"capacity": 0}, "inbox": {"overdue_days": None}, "macro": {"folder": None}}
NO_BACKTESTS = {"history": {"backtests": 0}}  # only the model card reads them


def replay_product(world: World, folder: Path, models: Models, *, accepting: bool = False) -> Result:
    """With `accepting`, a person lets every quarantined extract through."""
    create_workspace(folder, {}, world.settings.model_dump(mode="json"))
    site, result = Site(folder).set(**NO_CALLS, **NO_BACKTESTS), Result()
    site.workspace.inbox.mkdir()
    site.workspace.ledger.add(Setup(history=[day for day in world.extracts if day < world.months[0]]))
    with without_orchestration(), patch("tasks.stages.train.train_model", models.for_product):
        for day in world.extracts:
            _deliver(world, day, site.workspace.inbox)
            if day < world.months[0]:
                continue
            cycle = site.run()[-1]
            result.quarantined += cycle.verdict == "broken"
            if cycle.verdict == "broken" and accepting:
                accept(site.workspace, str(day), "The change is real", "replay")
                cycle = site.run()[-1]
            say(f"{day}: {cycle.verdict}, {cycle.decision}")
            if cycle.scores and day not in world.broken:
                result.caught[day] = world.caught(
                    day, site.table(cycle.scores)["churn_probability"].to_numpy()
                )
    later = site.workspace.ledger.all(Challenge)[1:]
    result.retrainings = len(later)
    result.promotions = sum(challenge.outcome == "promoted" for challenge in later)
    result.trained_on_broken = sum(bool(world.broken & set(each.attempt.labelled)) for each in later)
    return result


def _deliver(world: World, day: date, inbox: Path) -> None:
    """The day's extract, and the closures so far or else the labels that have come due."""
    columns, horizon = world.settings.columns, world.settings.labels.horizon_months

    def write(table: pd.DataFrame, name: str) -> None:
        table.rename(columns={KEY: columns.key}).to_parquet(inbox / f"{name}.parquet", index=False)

    write(world.extracts[day], f"customers_{day}")
    if world.closures is not None:
        for earlier in inbox.glob("closures_*"):
            earlier.unlink()
        write(world.closures[world.closures["closed_on"] <= pd.Timestamp(day)], f"closures_{day}")
    elif (due := add_months(day, -horizon)) in world.extracts:
        write(world.extracts[due].assign(**{columns.label: world.outcomes[due]}), f"customers_{due}")
