"""The retraining flow: DVC's stages as tasks, then the gate."""

from datetime import date
from functools import partial

from prefect import flow

from churnwatch.errors import Refused
from churnwatch.sources.cache import Replaced
from churnwatch.store.challenges import Challenge, champion_name
from churnwatch.workspace import Workspace
from flows import engine
from flows.stages import reproduce_stage
from tasks.failures import counting_kills, record_failure, record_refusal
from tasks.gate import gate_candidate
from tasks.housekeeping import unattended
from tasks.stages import stages_of


@flow(name="retraining")
def retrain(root: str = ".", cutoff: date | None = None, extract: str | None = None) -> Challenge | None:
    """By default on all that is known. A cycle gives its cut-off, and the id of its extract.

    A cycle that has a champion to score with goes on however training ends. None means that it failed.
    """
    workspace = Workspace.open(root)
    with unattended(workspace):
        waiting = extract if champion_name(workspace.ledger) else None
        try:
            for stage in stages_of(workspace):
                with counting_kills(workspace, waiting, stage):
                    engine.named_step(f"stage: {stage}", partial(reproduce_stage, workspace, stage, cutoff))
            with counting_kills(workspace, waiting, "gate"):
                return engine.step(gate_candidate, workspace, extract)
        except (Exception, SystemExit) as error:
            if not (waiting and cutoff):
                raise
            if isinstance(error, Refused) and not isinstance(error, Replaced):
                return engine.step(record_refusal, workspace, cutoff, waiting, str(error))
            record_failure(workspace, waiting, error)
            return None
