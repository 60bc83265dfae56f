"""A workspace: a folder with `params.yaml`, `dvc.yaml` and `data/`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from churnwatch.errors import Refused
from churnwatch.files import UNFINISHED, clean_up_unfinished, file_hash
from churnwatch.settings.params import Settings, parse_settings
from churnwatch.sources.inbox import Inbox, in_order_of_arrival, scan_inbox
from churnwatch.sources.tables.placing import with_month_ends
from churnwatch.store.experiments import read_in_force
from churnwatch.store.ledger import Ledger

if TYPE_CHECKING:
    from churnwatch.scoring.predictor import Predictor


class Busy(Refused):
    """Another process is working in the workspace."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings

    @classmethod
    def open(cls, root: Path | str = ".") -> Self:
        root = Path(root).resolve()
        if not (root / "params.yaml").is_file():
            raise Refused(
                f"{root} is not a workspace: it has no params.yaml. "
                "Go to one, or make one with `churnwatch init DIR --data FILE`."
            )
        return cls(root, parse_settings(read_in_force(root)))

    def predictor(self, version: str | None = None) -> Predictor:
        """The champion, or a stored version such as "v2", ready to score. Load it once, and keep it.

        >>> Workspace.open(bank).predictor().version.name
        'v1'
        """
        from churnwatch.scoring.predictor import load_predictor

        return load_predictor(self, version)

    @property
    def name(self) -> str:
        return self.settings.workspace.name or self.root.name

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def expectations(self) -> Path:
        """The user's own Great Expectations suite, if there is one."""
        return self.root / "expectations.json"

    def hash_expectations(self) -> list[str]:
        """Empty without that file, so that it then changes no fingerprint."""
        return [file_hash(self.expectations)] if self.expectations.exists() else []

    @property
    def inbox(self) -> Path:
        return self.data / "inbox"

    @property
    def store(self) -> Path:
        return self.data / "store"

    @property
    def cache(self) -> Path:
        return self.data / "cache"

    @property
    def pipeline(self) -> Path:
        """DVC's outputs."""
        return self.data / "pipeline"

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.store / "ledger.sqlite")

    def reports(self, as_of: date) -> Path:
        return self.data / "reports" / as_of.isoformat()

    def scan(self, *, remember: bool = True) -> Inbox:
        memo, settings = self.cache / "inbox.json", self.settings
        is_raw = bool(settings.tables.events)
        inputs = () if is_raw else settings.columns.inputs
        inbox = scan_inbox(self.inbox, memo, inputs, settings.input, remember=remember, folders=is_raw)
        inbox = in_order_of_arrival(inbox, self.store / "arrivals.json", remember=remember)
        if is_raw:
            record = self.store / "month-ends.json"
            return with_month_ends(inbox, settings.tables, record, self.cache / "extracts", remember=remember)
        return inbox

    @contextmanager
    def locked(self) -> Iterator[bool]:
        """Be the only writer, and yield whether this process didn't hold the lock already.

        The system frees the lock when its holder dies, so none is ever left over.
        """
        self.store.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.data / ".lock", timeout=0, is_singleton=True, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise Busy("Another Churnwatch run is working in this workspace. Let it finish.") from None
        try:
            os.umask(0o077)  # a worker's process doesn't start from our command
            self.data.chmod(0o700)
            for depth in ("", "*/", "*/*/", "store/*/*/", "reports/*/*/"):
                for leftover in list(self.data.glob(f"{depth}{UNFINISHED}*")):
                    clean_up_unfinished(leftover)
            yield lock.lock_counter == 1
        finally:
            lock.release()
