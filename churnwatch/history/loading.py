"""What the workspace knows on a cut-off date, as a history that the library can work from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.history.history import History
from churnwatch.history.known_files import KnownFiles
from churnwatch.macro import refresh_macro
from churnwatch.macro.releases import combine
from churnwatch.settings.columns import ColumnSettings
from churnwatch.sources.cache import CachedExtract, Replaced, cached_closures, cached_extract
from churnwatch.sources.extracts import Summary
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.scores import read_assignments
from churnwatch.workspace import Workspace


@dataclass
class InboxSource:
    """Read only when asked, so that years of old extracts cost nothing."""

    workspace: Workspace
    file: InboxFile
    columns: ColumnSettings
    relabelled: bool

    @cached_property
    def cached(self) -> CachedExtract:
        return cached_extract(self.workspace, self.file, self.columns)

    @property
    def rows(self) -> int:
        return self.cached.summary.rows

    @property
    def labelled(self) -> bool:
        return self._summary is not None and self._summary.labelled

    @property
    def churners(self) -> int:
        return self._summary.churners if self._summary else 0

    @cached_property
    def _summary(self) -> Summary | None:
        """Only where there can be labels. A file that can't be read has none; validation reports it."""
        try:
            return self.cached.summary if self.columns.label else None
        except Replaced:
            raise
        except Refused:
            return None

    def read(self, columns: Sequence[str] | None = None, keys: pd.Series | None = None) -> pd.DataFrame:
        return self.cached.read(columns, keys)


def current_macro(workspace: Workspace) -> tuple[pd.DataFrame, list[str]]:
    """The macro series as known today, and notes on where they came from."""
    settings, kept = workspace.settings, workspace.store / "macro"
    return refresh_macro(settings.macro, workspace.root, kept, date.today(), settings.input)


def load_history(
    workspace: Workspace, known: KnownFiles, columns: ColumnSettings, macro: pd.DataFrame | None = None
) -> History:
    sources = {f.as_of: InboxSource(workspace, f, columns, f.id in known.relabelled) for f in known.extracts}
    return History(
        extracts=sources,
        macro=combine([]) if macro is None else macro,
        labels=workspace.settings.labels,
        closures=cached_closures(workspace, known.closures),
        assignments=read_assignments(workspace, known.calls),
    )
