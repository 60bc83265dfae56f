"""Read an extract into the cache while the slow libraries are imported, which keeps only one core busy."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.versions import find_champion
from churnwatch.workspace import Workspace


@contextmanager
def reading_ahead(workspace: Workspace, file: InboxFile) -> Iterator[None]:
    def read() -> None:
        with suppress(Exception):  # the cycle meets the same trouble, and reports it
            champion = find_champion(workspace)
            cached_extract(workspace, file, champion.spec.columns if champion else workspace.settings.columns)

    with ThreadPoolExecutor(1) as thread:
        if not workspace.settings.tables.events:  # raw tables are rolled up by tasks of their own
            thread.submit(read)
        yield
