"""Spreading a DVC stage's work over the Dask cluster, when there is one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from churnwatch.errors import Refused
from churnwatch.workspace import Workspace

if TYPE_CHECKING:
    from distributed import Client


CONNECT_SECONDS = 20


def map_on_cluster[T, R](
    function: Callable[[Workspace, T], R], workspace: Workspace, items: Sequence[T]
) -> list[R]:
    """Items and results are small: tables stay on the shared disk."""
    work = partial(function, workspace)
    if not workspace.settings.compute.dask_scheduler:
        return list(map(work, items))
    with connect(workspace.settings.compute.dask_scheduler) as client:
        return list(client.gather(client.map(work, items, pure=False)))


def connect(address: str) -> Client:
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except OSError, ValueError:
        raise Refused(
            f"No Dask scheduler with workers answers at {address}. Start it, or empty compute.dask_scheduler."
        ) from None
    return client
