"""Rolling raw tables up before the cycles: a task for each delivery, each month and each partition."""

from churnwatch.workspace import Workspace
from flows import engine


def roll_up(workspace: Workspace) -> None:
    """Only what the cache lacks is made."""
    if not workspace.settings.tables.events:
        return

    from churnwatch.sources.month_ends import open_rollup, roll_up_part

    rollup = open_rollup(workspace)
    for jobs in filter(None, rollup.steps(rollup.dates)):
        engine.spread(roll_up_part, workspace, jobs)
