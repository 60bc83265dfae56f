"""Churnwatch's library. Its public names are `Workspace` and `Refused`.

>>> from churnwatch import Workspace
>>> predictor = Workspace.open(bank).predictor()
>>> bool(predictor.score(customers)["churn_probability"].between(0, 1).all())
True
"""

import os
from typing import TYPE_CHECKING

from churnwatch.errors import Refused

if TYPE_CHECKING:
    from churnwatch.workspace import Workspace

__all__ = ["Refused", "Workspace"]

# Set before any of these libraries is imported, and inherited by child processes: nothing phones home.
os.environ.update(
    DO_NOT_TRACK="1",
    DVC_NO_ANALYTICS="1",
    GX_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)


def __getattr__(name: str) -> type[Workspace]:
    """Every module imports this one first, and `--help` or a server's process needs no settings."""
    if name != "Workspace":
        raise AttributeError(name)
    from churnwatch.workspace import Workspace

    return Workspace
