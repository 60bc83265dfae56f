"""Closures that came after the scores, and show that a scored customer had closed by then."""

from datetime import date

import pandas as pd

from churnwatch.files import atomically, remove
from churnwatch.keys import KEY
from churnwatch.retention.exclusion import closed_in_extract
from churnwatch.scoring.editions import standing_editions
from churnwatch.scoring.scores_csv import write_issued_scores
from churnwatch.workspace import Workspace


def note_late_closures(workspace: Workspace, as_of: date, customers: pd.Series) -> None:
    """Their scores stay in the store, and leave `scores.csv` and `output.table`."""
    edition, late = standing_editions(workspace)[as_of], closed_in_extract(workspace, as_of, customers)
    if late.empty and not edition.closed_late.exists():
        return
    with atomically(edition.closed_late) as draft:
        late[[KEY]].to_parquet(draft, index=False)
    write_issued_scores(workspace, as_of)
    if late.empty:
        remove(edition.closed_late)
