"""Draft the newest extract's call list, without recording or sending anything."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from churnwatch.errors import Refused
from churnwatch.files import UNFINISHED, atomically
from churnwatch.history.known_files import describe_removed_extracts, find_removed_trend_sources
from churnwatch.retention.drafting import Draft, draft_list
from churnwatch.retention.list_files import write_list_files
from churnwatch.scoring.extract import score_part, start_scores
from churnwatch.scoring.predictor import load_predictor
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import champion_name
from churnwatch.store.records import Review
from churnwatch.store.scores import Scores
from churnwatch.workspace import Workspace
from monitoring.pending import pending_extracts

NOT_ISSUED = "This is a preview. It has not been issued: call nobody from it."


@dataclass(frozen=True)
class Preview:
    file: InboxFile
    version: str
    draft: Draft
    caveats: list[str]


def draft_preview(workspace: Workspace) -> Preview:
    inbox = workspace.scan()
    if not (extracts := inbox.newest_by_date()):
        raise Refused("data/inbox has no extract. Add one.")
    if champion_name(workspace.ledger) is None:
        raise Refused("No model is live yet. Run `churnwatch train` first: it makes no list.")
    file = extracts[max(extracts)]
    _require_sound(workspace, file)
    predictor = load_predictor(workspace)
    if dates := find_removed_trend_sources(workspace, predictor.version, file.as_of):
        raise Refused(describe_removed_extracts(dates))
    with TemporaryDirectory(prefix=UNFINISHED, dir=workspace.cache) as folder:
        scores = Scores(Path(folder) / "scores")
        for part in start_scores(workspace, file, predictor.version, scores):
            score_part(predictor, part, file.as_of, scores)
        draft = draft_list(workspace, file, predictor.version, scores)
    caveats = [
        f"A run would first handle {other.name}, which may change this list."
        if other != file
        else "If the run retrains, its list comes from the new model."
        for other in pending_extracts(workspace, inbox)
    ]
    return Preview(file, predictor.version.name, draft, caveats)


def write_preview(workspace: Workspace, preview: Preview) -> Path:
    """Returns the list's CSV file. The workbook is beside it."""
    folder, details = workspace.data / "reports" / "preview", preview.draft.details
    marked = details.model_copy(update={"notes": [NOT_ISSUED, *details.notes]})
    with atomically(folder) as draft:
        write_list_files(workspace, preview.draft.table, marked, preview.version, draft)
    return folder / "call_list.csv"


def _require_sound(workspace: Workspace, file: InboxFile) -> None:
    review = workspace.ledger.last(Review, extract=file.id)
    if review and review.champion and review.verdict != "broken":
        return

    from monitoring.validation import Inspector

    if (found := Inspector(workspace).inspect(file)).faults:
        causes = " ".join(fault.cause for fault in found.faults)
        raise Refused(f"{file.name} is broken, so it gets no list. {causes}")
