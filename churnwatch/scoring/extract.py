"""Scoring an inbox extract, partition by partition, and keeping the features with the scores."""

from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.files import atomically, remove
from churnwatch.keys import KEY, PROBABILITY, VALUE, is_among
from churnwatch.retention.exclusion import closed_in_extract
from churnwatch.retention.value import customer_values
from churnwatch.scoring.issue import Issue, by_segment, segment_column
from churnwatch.scoring.predictor import Predictor
from churnwatch.sources.cache import cached_extract, write_part
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.scores import Scores
from churnwatch.store.versions import Version
from churnwatch.workspace import Workspace

GROUP_ROWS = 10_000  # all that is read to look one customer up


def start_scores(workspace: Workspace, file: InboxFile, version: Version, scores: Scores) -> list[Path]:
    """Clear what a killed run left, note who had closed, and return the partitions to score."""
    extract = cached_extract(workspace, file, version.spec.columns)
    present = extract.sample().columns
    if missing := [column for column in version.spec.columns.inputs if column not in present]:
        raise Refused(
            f"Model {version.name} needs {', '.join(missing)}, which {file.name} lacks. "
            "Send the extract with them, or go back with `churnwatch rollback`."
        )
    closed = closed_in_extract(workspace, file.as_of, extract.read([KEY])[KEY])
    remove(scores.folder)
    with atomically(scores.closed) as draft:
        closed.to_parquet(draft, index=False)
    return extract.parts


def score_part(predictor: Predictor, part: Path, as_of: date, scores: Scores) -> None:
    """Customers who had closed by the extract's date get no score."""
    rows, model, columns = pd.read_parquet(part), predictor.version.model, predictor.version.spec.columns
    if len(closed := scores.read_closed()):
        rows = rows[~is_among(rows[KEY], closed[KEY])]
    rows = predictor.features(rows, as_of)
    rows[PROBABILITY] = model.predict(rows)
    rows[VALUE] = customer_values(rows, columns.balance_among(rows), predictor.settings.retention)
    kept = [KEY, PROBABILITY, VALUE, *model.features, columns.sex, columns.age]
    with atomically(scores.folder / part.name) as draft:
        write_part(rows[[column for column in dict.fromkeys(kept) if column in rows]], draft, GROUP_ROWS)


def summarise_scores(scores: Scores, file: InboxFile, version: Version) -> Issue:
    segmented_by = segment_column(version.evaluation.importance, version.spec.spellings)
    rows = scores.read([PROBABILITY, segmented_by])
    if rows.empty:
        raise Refused(
            f"Every customer in {file.name} is closed by {file.as_of}. Check its date and the closures."
        )
    return Issue(
        as_of=file.as_of,
        extract=file.id,
        version=version.name,
        customers=len(rows),
        expected_churn=rows[PROBABILITY].mean(),
        segmented_by=segmented_by,
        segments=by_segment(rows, segmented_by),
    )
