"""Roll raw tables up into the pinned month-ends. With extracts there is nothing to do."""

import json

from churnwatch.files import write_text
from churnwatch.history.snapshot import read_snapshot
from churnwatch.runtime.cluster import map_on_cluster
from churnwatch.workspace import Workspace


def run(workspace: Workspace) -> None:
    """The rows stay in the cache, where a new month finds the old ones. The output only names them."""
    names = []
    if workspace.settings.tables.events:
        from churnwatch.sources.month_ends import open_rollup, roll_up_part

        pinned = read_snapshot(workspace).extracts
        rollup, dates = open_rollup(workspace, *pinned), [file.as_of for file in pinned]
        for jobs in filter(None, rollup.steps(dates)):
            map_on_cluster(roll_up_part, workspace, jobs)
        names = [rollup.month_end(as_of).parts[0].parent.name for as_of in rollup.with_accounts(dates)]
    write_text(workspace.pipeline / "rollup.json", json.dumps(names, indent=1))
