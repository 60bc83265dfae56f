"""Record a cycle's training that gave no candidate, so that the champion scores and the email says why."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from churnwatch.errors import Failed, safely_worded
from churnwatch.history.known_files import files_known_on
from churnwatch.promotion.candidate import describe_attempt
from churnwatch.runtime.progress import say
from churnwatch.store.challenges import Challenge, TrainingFailed, champion_name
from churnwatch.workspace import Workspace

MOST_KILLS = 2  # one may be a restart of the machine; two at the same step will go on


def record_refusal(workspace: Workspace, cutoff: date, extract: str, cause: str) -> Challenge:
    """It counts as a try: the same data and settings would be refused again."""
    challenge = Challenge(
        attempt=describe_attempt(workspace, files_known_on(workspace, workspace.scan(), cutoff)),
        extract=extract,
        version=None,
        against=champion_name(workspace.ledger),
        outcome="keep",
        reason=cause,
    )
    workspace.ledger.add(challenge)
    return challenge


def record_failure(workspace: Workspace, extract: str, error: BaseException) -> None:
    failure = TrainingFailed(extract=extract, cause=str(safely_worded(error)))
    say(f"Training failed, so the live model stays. {failure.cause}")
    workspace.ledger.add(failure)


@contextmanager
def counting_kills(workspace: Workspace, extract: str | None, step: str) -> Iterator[None]:
    """Give up a step of training that keeps killing the run, while an extract waits for its list."""
    if extract is None:
        yield
        return
    tally = workspace.cache / "underway" / f"{extract}-{step}"
    starts = tally.stat().st_size if tally.exists() else 0
    if starts >= MOST_KILLS:
        raise Failed(
            f"The run was killed {starts} times during the step {step}. If the machine ran out of memory or "
            "time, lower history.max_rows or training.trials."
        )
    tally.parent.mkdir(parents=True, exist_ok=True)
    tally.write_text("|" * (starts + 1))
    try:
        yield
    except Exception:  # not a signal to stop, which counts as a kill
        tally.unlink()
        raise
    tally.unlink()
