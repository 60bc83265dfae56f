"""The record of each training that reached the gate, and of which version is live."""

import getpass
from datetime import date
from typing import Literal

from pydantic import BaseModel

from churnwatch.store.ledger import Entry, Ledger

Outcome = Literal["first_model", "promoted", "rejected", "awaiting_approval", "keep"]


class Difference(BaseModel, defer_build=True):
    """`low` and `high` bound the challenger's figure less the champion's."""

    champion: float
    challenger: float
    low: float
    high: float

    @property
    def change(self) -> float:
        return self.challenger - self.champion


class Comparison(BaseModel, defer_build=True):
    wins: bool
    reason: str
    customers: int
    roc_auc: Difference | None = None
    calibration_error: Difference | None = None


class Attempt(BaseModel, defer_build=True):
    """What a training had to work with. The same is never tried twice."""

    cutoff: date
    labelled: dict[date, str]  # each labelled extract's hash
    settings: str
    leavers: dict[date, list[int]] = {}  # for labels from closures, each extract's `labels.digests`

    def within(self, other: Attempt) -> bool:
        return self.labelled.items() <= other.labelled.items()


class Challenge(Entry):
    """`keep` means no new version: training refused the data, or gave an earlier one again."""

    kind = "challenge"
    attempt: Attempt
    extract: str | None  # the id of the file whose cycle asked for it
    version: str | None
    fingerprint: str | None = None
    against: str | None
    outcome: Outcome
    reason: str
    roc_auc: float | None = None
    comparison: Comparison | None = None


class Promotion(Entry):
    """`lineage` ends with the version that is live from here on. A rollback drops its last; a loss, all."""

    kind = "promotion"
    action: Literal["gate", "approve", "rollback", "lost", "restored"]
    lineage: list[str]
    who: str
    why: str
    void_challenges: int = 0  # with a loss: how many there had been


class TrainingFailed(Entry):
    """Unlike a refusal of the data it is no try, so the next cycle with a cause trains again."""

    kind = "training_failed"
    extract: str
    cause: str


def lineage(ledger: Ledger) -> list[str]:
    last = ledger.last(Promotion)
    return last.lineage if last else []


def champion_name(ledger: Ledger) -> str | None:
    return next(reversed(lineage(ledger)), None)


def standing_challenges(ledger: Ledger) -> list[Challenge]:
    """When the champion is lost, training starts afresh: what was tried before may be tried again."""
    last = ledger.last(Promotion)
    return ledger.all(Challenge)[last.void_challenges if last else 0 :]


def tried_so_far(ledger: Ledger) -> list[Attempt]:
    return [challenge.attempt for challenge in standing_challenges(ledger)]


def awaiting_approval(ledger: Ledger) -> Challenge | None:
    """A winner waits only while the champion that it beat is live."""
    was_live = {version for promotion in ledger.all(Promotion) for version in promotion.lineage}
    winner = ledger.last(Challenge, outcome="awaiting_approval")
    return (
        winner
        if winner and winner.against == champion_name(ledger) and winner.version not in was_live
        else None
    )


def standing_failure(ledger: Ledger) -> TrainingFailed | None:
    """The last one, unless a training has reached the gate since."""
    failure, challenge = ledger.last(TrainingFailed), ledger.last(Challenge)
    return failure if failure and not (challenge and challenge.at > failure.at) else None


def person(name: str | None) -> str:
    return name or getpass.getuser()
