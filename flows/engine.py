"""Running plain step functions as named Prefect tasks."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from prefect import Task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from churnwatch.errors import discreetly
from churnwatch.runtime.cluster import connect
from churnwatch.runtime.progress import say
from churnwatch.workspace import Workspace
from monitoring.records import Cycle

MOST_THREADS = 4  # each holds a partition in memory


def step[**P, R](function: Callable[P, R], *arguments: P.args, **named: P.kwargs) -> R:
    return named_step(_title(function), partial(function, *arguments, **named))


def named_step[R](title: str, work: Callable[[], R]) -> R:
    say(title.capitalize())
    return _as_task(title, work)()


def spread[R](
    function: Callable[..., R], workspace: Workspace, parts: Sequence[object], *arguments: object
) -> list[R]:
    """A task for each partition, in threads or on the Dask cluster."""
    say(f"{_title(function).capitalize()}s ({len(parts)})")
    with _runner(workspace) as runner:
        tasks = [_as_task(_title(function), partial(function, workspace, part, *arguments)) for part in parts]
        return [future.result() for future in [runner.submit(task, {}) for task in tasks]]


def publish(cycles: list[Cycle]) -> None:
    """The summary in Prefect's UI. It holds no text from the bank's files."""
    shown = {"as_of", "verdict", "decision", "champion", "call_list", "report"}
    create_table_artifact(
        [cycle.model_dump(mode="json", include=shown) for cycle in cycles], "cycles", "Cycles"
    )


def _as_task[R](title: str, work: Callable[[], R]) -> Task[[], R]:
    """The arguments are bound first, so Prefect never sees, hashes or stores them."""

    def guarded() -> R:
        with discreetly():
            return work()

    return Task(guarded, name=title, task_run_name=title, cache_policy=NO_CACHE, persist_result=False)


def _runner(workspace: Workspace) -> TaskRunner[Any]:
    if not (address := workspace.settings.compute.dask_scheduler):
        return ThreadPoolTaskRunner(min(os.cpu_count() or 1, MOST_THREADS))
    from prefect_dask.task_runners import DaskTaskRunner

    connect(address).close()
    return DaskTaskRunner(address=address)


def _title(function: Callable[..., object]) -> str:
    return function.__name__.replace("_", " ")
