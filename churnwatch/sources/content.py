"""Telling whether two files hold the same customers and values."""

from functools import lru_cache
from pathlib import Path

import pyarrow.parquet as pq

from churnwatch.keys import KEY
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.sources.tables import engine
from churnwatch.workspace import Workspace


def content_of(workspace: Workspace, file: InboxFile) -> str:
    """The same for a file that is only saved again, or sent again with its labels."""
    settings = workspace.settings
    columns, retention = settings.columns, settings.retention
    used = [*columns.inputs, *retention.carry, *filter(None, [columns.balance, retention.value_column])]
    parts = cached_extract(workspace, file, columns).parts
    present = pq.read_schema(parts[0]).names
    others = [
        engine.name(column)
        for column in dict.fromkeys([*used, *retention.campaign_columns])
        if column in present
    ]
    cells = ", ".join([engine.comparable(engine.name(KEY)), *others])
    return _sum_of_hashes(tuple(parts), cells, workspace.cache)


@lru_cache(maxsize=64)  # a part's path changes with what it holds
def _sum_of_hashes(parts: tuple[Path, ...], cells: str, scratch: Path) -> str:
    with engine.connect(scratch) as database:
        return str(database.sql(f"SELECT sum(hash({cells})) FROM {engine.parquet(parts)}").fetchall()[0][0])
