"""Check or score any file with the champion, outside the cycle. Nothing is recorded."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.scoring.scores_csv import write_scores
from churnwatch.setup.starter import COPIED
from churnwatch.sources.extracts import sample_rows
from churnwatch.store.records import Finding, Verdict
from churnwatch.workspace import Workspace
from monitoring.drift.comparison import Comparer
from monitoring.validation import Inspector
from monitoring.validation.structure import as_spelled


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    findings: list[Finding]
    notes: list[str]


def check_file(workspace: Workspace, path: Path, as_of: date | None) -> Checked:
    predictor = workspace.predictor()
    as_of = as_of or date_in_name(path.name) or predictor.newest
    inspection, extract = Inspector(workspace).check(path, as_of, in_sequence=True)
    notes = inspection.notes + inspection.advice
    if extract is None:
        return Checked("broken", inspection.faults, notes)
    compared = Comparer.of(workspace).compare(predictor.features(sample_rows(extract.frame), as_of))
    findings = as_spelled(compared.drift.findings, extract.summary)
    return Checked(compared.drift.verdict, findings, notes + compared.notes)


def score_file(workspace: Workspace, path: Path, as_of: date | None, out: Path) -> tuple[int, list[str]]:
    """Returns the number of rows, and notes."""
    if out.resolve() == path.resolve() or out.is_dir() or _is_workspace_file(workspace, out.resolve()):
        raise Refused(
            f"--out {out} must be a file other than the input, outside the inbox, the store and the cycles' "
            "reports, and not one of the workspace's settings."
        )
    predictor = workspace.predictor()
    as_of = as_of or date_in_name(path.name) or predictor.newest
    inspection, extract = Inspector(workspace).check(path, as_of)
    if extract is None:
        causes = (f"{', '.join(f.columns)}: {f.cause}".removeprefix(": ") for f in inspection.faults)
        raise Refused(f"{path.name} is broken, so it is not scored. {' '.join(causes)}")
    write_scores(extract.frame[KEY], predictor.probabilities(extract.frame, as_of), out)
    return len(extract.frame), inspection.notes + predictor.notes


def _is_workspace_file(workspace: Workspace, path: Path) -> bool:
    """Return whether writing to the resolved `path` would change what a run reads or has issued."""
    names = ("params.yaml", "expectations.json", "data/inbox", "data/macro", "data/store", *COPIED)
    protected = [*(workspace.root / name for name in names), *workspace.data.glob("reports/????-??-??")]
    return any(path.is_relative_to(entry.resolve()) for entry in protected)
