"""What a cycle's email says of a training that failed, a model that was lost and an experiment set aside."""

from dataclasses import dataclass, field

from churnwatch.promotion.losses import describe_loss, lost_before
from churnwatch.store.challenges import Challenge, TrainingFailed
from churnwatch.store.experiments import Adoption, SetAside
from churnwatch.store.records import Review
from churnwatch.workspace import Workspace
from monitoring.records import Cycle


@dataclass(frozen=True)
class Upkeep:
    training_failed: bool = False
    for_scientist: list[str] = field(default_factory=list)


def upkeep_of(workspace: Workspace, review: Review, challenge: Challenge | None) -> Upkeep:
    ledger, notes = workspace.ledger, describe_loss(workspace)
    failure = None if challenge else ledger.last(TrainingFailed, extract=review.extract)
    if failure:
        notes.append(f"Find out why training failed, then run churnwatch train. {failure.cause}")
    if challenge and challenge.version and (lost := lost_before(ledger, challenge.version)):
        notes.append(
            f"The files of model {lost} are gone or damaged, so {challenge.version} was trained instead. "
            f"Restore data/store/models/{lost} from a backup: its scores can't be explained without it."
        )
    earlier = [cycle.at for cycle in ledger.all(Cycle) if cycle.extract != review.extract]
    adopted = {adoption.experiment for adoption in ledger.all(Adoption)}
    notes += [
        each.sentence
        for each in ledger.all(SetAside)
        if each.experiment not in adopted and (not earlier or each.at >= earlier[-1])
    ]
    return Upkeep(failure is not None, notes)
