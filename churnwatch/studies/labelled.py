"""The labelled customers that a study or a profile looks at: one file's, or a workspace's."""

from collections.abc import Callable
from dataclasses import dataclass

from churnwatch.history.history import History
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.params import Settings


@dataclass(frozen=True)
class LabelledData:
    name: str
    settings: Settings
    # Reads these columns. The history has labels, and no macro series.
    history: Callable[[ColumnSettings], History]
    simulated: bool
    notes: list[str]
