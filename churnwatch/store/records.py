"""The ledger's entries about the bank's files. `extract` is an inbox file's id."""

import secrets
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from churnwatch.sources.inbox import InboxFile
from churnwatch.store.ledger import Entry, Ledger

Verdict = Literal["stable", "drift", "broken", "too_few_rows"]
Action = Literal["keep", "retrain", "wait_for_labels"]


class Finding(BaseModel, frozen=True, defer_build=True):
    kind: str
    columns: list[str]  # as the extract spells them
    cause: str  # one plain sentence for a retention lead, with no single customer's value


class Setup(Entry):
    kind = "setup"
    simulated: bool = False
    history: list[date] = []  # extracts that came with `init`, and get no cycle of their own
    salt: str = Field(default_factory=secrets.token_hex)  # keeps the control group from being foreseen


class Review(Entry):
    """The verdict and what was to be done about it, recorded before anything is done."""

    kind = "review"
    extract: str
    file: InboxFile
    as_of: date
    rows: int
    verdict: Verdict
    findings: list[Finding]
    notes: list[str]
    champion: str | None
    action: Action | Literal["quarantine"]
    reason: str
    advice: list[str] = []  # for the data scientist
    labels_due: date | None = None
    decay: str | None = None
    decayed_model: str | None = None
    decay_is_early: bool = False  # seen in closures that no model can learn from yet
    passed: str | None = None  # the content that an earlier model's contract let through


class Acceptance(Entry):
    """`contract` describes the accepted extract, so that later ones like it pass too."""

    kind = "acceptance"
    extract: str
    who: str
    why: str
    contract: str | None


class Backfill(Entry):
    """An extract that is only learned from: it is older than the newest list, or changes no score."""

    kind = "backfill"
    extract: str
    sound: bool  # by the champion's contract. Training judges it again, by its neighbours
    same_as: str | None = (
        None  # the current list's extract, if it is of that date and leaves the list as it is
    )


class OptOutsKept(Entry):
    kind = "opt_outs"
    source: str  # the file's hash
    name: str
    customers: int


class OptIn(Entry):
    """A person lifted opt-outs."""

    kind = "opt_in"
    who: str
    why: str
    customers: int
    file: str | None


class ErasureStarted(Entry):
    """Customers were recorded as erased. `batch` is a fingerprint of their keys' hashes."""

    kind = "erasure_started"
    batch: str


class ErasureFinished(Entry):
    kind = "erasure_finished"
    batch: str


def setup_of(ledger: Ledger) -> Setup:
    return ledger.last(Setup) or Setup()


def has_unfinished_erasure(ledger: Ledger) -> bool:
    started = {entry.batch for entry in ledger.all(ErasureStarted)}
    return bool(started - {entry.batch for entry in ledger.all(ErasureFinished)})


def latest_reviews(ledger: Ledger) -> list[Review]:
    """The last word on each extract, by date."""
    return sorted({review.extract: review for review in ledger.all(Review)}.values(), key=lambda r: r.as_of)


def accepted_ids(ledger: Ledger) -> set[str]:
    return {acceptance.extract for acceptance in ledger.all(Acceptance)}


def quarantined(ledger: Ledger) -> list[Review]:
    accepted = accepted_ids(ledger)
    return [r for r in latest_reviews(ledger) if r.verdict == "broken" and r.extract not in accepted]
