"""The deployments: those that `churnwatch serve` runs, and the names that `prefect deploy` gives."""

import asyncio
import re
from datetime import datetime
from typing import Any

from prefect import get_client, serve
from prefect.exceptions import ObjectNotFound
from prefect.schedules import Cron
from prefect.server.schemas.schedules import CronSchedule
from prefect.types.entrypoint import EntrypointType

from churnwatch.errors import Refused
from churnwatch.settings.operation import NOT_IN_NAMES, ScheduleSettings
from churnwatch.workspace import Workspace
from flows.retraining import retrain
from flows.watch import watch


def next_runs(schedule: ScheduleSettings) -> dict[str, datetime]:
    """For each cron line that is set, by the parser that will run it."""
    times: dict[str, datetime] = {}
    for setting, cron in (("cron", schedule.cron), ("retraining_cron", schedule.retraining_cron)):
        if cron:
            try:
                (times[setting],) = asyncio.run(
                    CronSchedule(cron=cron, timezone=schedule.timezone).get_dates(1)
                )
            except ValueError:
                raise Refused(
                    f"params.yaml: schedule.{setting}: Prefect can't read '{cron}', or its day never comes. "
                    "Write a cron line such as '0 6 * * *', or '0 6 L * *' for each month's last day."
                ) from None
    return times


def claim_name(root: str = ".") -> dict[str, str]:
    """The deployments' name, unless another workspace has it on this server. `prefect.yaml` calls it."""
    workspace = Workspace.open(root)
    name, root = deployment_name(workspace), str(workspace.root)
    with get_client(sync_client=True) as client:
        try:
            owner = client.read_deployment_by_name(f"{watch.name}/{name}").parameters.get("root", root)
        except ObjectNotFound:
            owner = root
    if owner != root:
        raise Refused(
            f"The workspace in {owner} has the deployments named '{name}' on this Prefect server. Give this "
            "one another workspace.name in params.yaml or, if it has moved, delete them in Prefect."
        )
    return {"name": name, "root": root}


def deployment_name(workspace: Workspace) -> str:
    return re.sub(f"[{NOT_IN_NAMES}]", "-", workspace.name)


def serve_deployments(workspace: Workspace) -> None:
    """One run at a time, since the workspace has one writer. Returns on Ctrl-C or SIGTERM."""
    schedule = workspace.settings.schedule
    deployments: list[Any] = [
        flow.to_deployment(
            deployment_name(workspace),
            schedule=Cron(cron, timezone=schedule.timezone) if cron else None,
            parameters={"root": str(workspace.root)},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for flow, cron in ((watch, schedule.cron), (retrain, schedule.retraining_cron))
    ]
    serve(*deployments, limit=1, pause_on_shutdown=False, print_starting_message=False)
