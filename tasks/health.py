"""Measure the scores as issued, and find whether they have decayed."""

from pathlib import Path

from churnwatch.history.known_files import cutoff_for, files_known_on
from churnwatch.scoring.predictor import load_predictor
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import tried_so_far
from churnwatch.workspace import Workspace
from monitoring.health.decay import unanswered_decay
from monitoring.health.measuring import measure_at_once, measure_early, new_measurements
from monitoring.records.observations import Measurement, standing_measurements


def measure_health(workspace: Workspace, file: InboxFile, macro: Path) -> Measurement | None:
    """Returns the measurement that shows decay, if there is one."""
    ledger, inbox, predictor = workspace.ledger, workspace.scan(), load_predictor(workspace, macro=macro)
    known = files_known_on(workspace, inbox, cutoff_for(file, inbox))
    ledger.add(*new_measurements(workspace, known))
    if cached_extract(workspace, file, predictor.version.spec.columns).summary.labelled:
        measured = measure_at_once(workspace, predictor, file, files_known_on(workspace, inbox, file.as_of))
        return measured if measured and measured.decay else None
    earlier = [measured for day, measured in standing_measurements(ledger).items() if day <= file.as_of]
    return measure_early(workspace, known, file.as_of, macro) or unanswered_decay(
        earlier, tried_so_far(ledger)
    )
