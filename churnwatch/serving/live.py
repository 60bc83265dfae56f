"""What the API serves from. Each request looks whether a run has changed it, so nothing needs a restart."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.scoring.editions import Edition, editions_by_date
from churnwatch.scoring.explanation import Explanation, explain_from
from churnwatch.scoring.lookup import Lookup
from churnwatch.scoring.predictor import Predictor
from churnwatch.serving.remembered import remembering
from churnwatch.store.challenges import champion_name
from churnwatch.store.erasures import load_erasures
from churnwatch.store.records import Review
from churnwatch.workspace import Workspace

OPEN_EDITIONS = 4


class Kept[T]:
    """A value that is made again when what it depends on has changed."""

    def __init__(self, make: Callable[[], T]) -> None:
        self.make = make
        self.causes: tuple[object, ...] | None = None

    def given(self, *causes: object) -> T:
        if causes != self.causes:
            self.value, self.causes = self.make(), causes
        return self.value


class Live:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._settings = Kept(self._read_settings)
        self._editions = Kept(lambda: editions_by_date(self.workspace))
        self._decisions = Kept(self._read_decisions)
        self._predictor = Kept(lambda: remembering(self.workspace.predictor()))
        self._lookups = lru_cache(OPEN_EDITIONS)(lambda edition, stamp: Lookup(self.workspace, edition))

    def explain(self, customer: str, as_of: date | None) -> Explanation:
        return explain_from(self._editions.given(self._stamps()), self._lookup, customer, as_of)

    def predictor(self) -> Predictor:
        """The day counts too, since macro series come out daily."""
        decisions = self._decisions.given(self._stamps())
        return self._predictor.given(decisions, self.workspace, _stamp(self.workspace.inbox), date.today())

    def warm_up(self) -> None:
        with suppress(Refused):
            self.explain("", None)
        with suppress(Refused):
            assert self.predictor().version.model

    def _lookup(self, edition: Edition) -> Lookup:
        return self._lookups(edition, (_stamp(edition.scores.folder), self._settings.causes))

    def _stamps(self) -> object:
        self._settings.given(_stamp(self.workspace.root / "params.yaml"))
        return _stamp(self.workspace.ledger.path)

    def _read_settings(self) -> None:
        """A slip in params.yaml stops the next run, which reports it. The CRM goes on meanwhile."""
        with suppress(Refused):
            self.workspace = Workspace.open(self.workspace.root)

    def _read_decisions(self) -> object:
        ledger = self.workspace.ledger
        return champion_name(ledger), ledger.last(Review), load_erasures(self.workspace)


def _stamp(path: Path) -> object:
    """A folder's changes whenever a file in it is added, replaced or removed."""
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_ctime_ns
    return None
