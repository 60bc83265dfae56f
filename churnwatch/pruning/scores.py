"""Taking customers out of the scores as issued."""

import os
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.files import atomically, remove
from churnwatch.keys import KEY, is_among
from churnwatch.scoring.extract import GROUP_ROWS
from churnwatch.sources.cache import write_part
from churnwatch.store.scores import Scores
from churnwatch.workspace import Workspace

ARMS = "calls.parquet"  # a replaced list keeps them beside its scores


def stored_scores(workspace: Workspace) -> dict[Scores, date]:
    """Those that stand and those that were replaced, each with its date."""
    folders = [*workspace.store.glob("scores/[0-9]*"), *workspace.store.glob("replaced/[0-9]*")]
    return {Scores(folder): date.fromisoformat(folder.name[:10]) for folder in sorted(folders)}


def remove_scores(scores: Scores) -> None:
    """But for the arms, which may still bind."""
    for path in scores.folder.iterdir():
        if path.name != ARMS:
            remove(path)
    if not any(scores.folder.iterdir()):
        remove(scores.folder)


def remove_from_scores(scores: Scores, keys: pd.Series) -> None:
    """The plan and the reasons go by position, so all files change together."""
    with atomically(scores.folder) as draft:
        shutil.copytree(scores.folder, draft, copy_function=os.link)
        copy, is_gone = Scores(draft), is_among(scores.read([KEY])[KEY], keys)
        for part in copy.parts:
            if is_among(pd.read_parquet(part, columns=[KEY])[KEY], keys).any():
                rows = pd.read_parquet(part)
                part.unlink()
                write_part(rows[~is_among(rows[KEY], keys)], part, GROUP_ROWS)
        new_places = np.cumsum(~is_gone) - 1
        for path in filter(Path.exists, (copy.plan, copy.reasons, copy.taken_off)):
            rows = pd.read_parquet(path)
            rows = rows[~is_gone[rows.index]]
            _replace(path, rows.set_axis(new_places[rows.index]))
        for path in draft.glob("closed*.parquet"):
            rows = pd.read_parquet(path)
            _replace(path, rows[~is_among(rows[KEY], keys)].reset_index(drop=True))


def _replace(path: Path, rows: pd.DataFrame) -> None:
    path.unlink()  # it is a link to the file that still stands
    rows.to_parquet(path)
