"""Monitoring's entries in the ledger. Only the one that closes a cycle is here, since `status` reads it."""

from datetime import date
from typing import Literal

from churnwatch.store.challenges import Outcome
from churnwatch.store.ledger import Entry
from churnwatch.store.records import Verdict

Decision = Outcome | Literal["wait_for_labels", "quarantined"]


class Cycle(Entry):
    """Closes a cycle. Paths are relative to the workspace."""

    kind = "cycle"
    as_of: date
    extract: str
    verdict: Verdict
    decision: Decision
    champion: str | None
    scores: str | None
    call_list: str | None
    report: str
    email: str
    circumstances: str
    summary: list[str]
    edition: int = 1  # of its list
    inbox_notes: list[str] = []
