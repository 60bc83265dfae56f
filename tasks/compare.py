"""Compare a good extract with the champion's reference."""

from pathlib import Path

from churnwatch.files import write_text
from churnwatch.scoring.predictor import load_predictor
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.workspace import Workspace
from monitoring.drift.comparison import Comparer
from monitoring.records.observations import DriftFound
from monitoring.validation.structure import as_spelled


def compare_with_reference(workspace: Workspace, file: InboxFile, macro: Path) -> DriftFound:
    predictor = load_predictor(workspace, macro=macro)
    extract = cached_extract(workspace, file, predictor.version.spec.columns)
    compared = Comparer.of(workspace).compare(predictor.features(extract.sample(), file.as_of))
    write_text(workspace.reports(file.as_of) / "evidently.html", compared.page())
    findings = as_spelled(compared.drift.findings, extract.summary)
    drift = compared.drift.model_copy(update={"findings": findings})
    found = DriftFound(extract=file.id, drift=drift, notes=compared.notes)
    workspace.ledger.add(found)
    return found
