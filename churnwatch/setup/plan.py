"""What `init` has worked out, before any of it is written."""

from dataclasses import dataclass
from pathlib import Path

from churnwatch.settings.params import Settings
from churnwatch.settings.tables import TableSettings
from churnwatch.setup.hints import Changes

# The starter's params.yaml describes the simulated bank in these and in `tables`, so they are written whole.
WRITTEN_WHOLE = ("columns", "features", "macro")


@dataclass(frozen=True)
class Plan:
    inputs: dict[Path, str]  # each file, and its place under `data/`
    settings: Settings
    notes: list[str]

    @property
    def changes(self) -> Changes:
        """To the starter's params.yaml."""
        whole = self.settings.model_dump(mode="json", include=set(WRITTEN_WHOLE))
        tables = self.settings.tables.model_dump(mode="json", exclude_defaults=True)
        whole["tables"] = TableSettings().model_dump(mode="json") | tables
        return self.settings.model_dump(mode="json", exclude_unset=True) | whole
