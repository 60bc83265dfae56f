"""Remove customers' rows from all that Churnwatch wrote. After a kill, the same command finishes the job."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.files import UNFINISHED, fingerprint, remove
from churnwatch.keys import KEY, KeyHashes, hash_keys, is_among
from churnwatch.pruning.arms import remove_arms_before, remove_from_arms
from churnwatch.pruning.bank_files import files_from_before, files_naming, list_edited_files
from churnwatch.pruning.handouts import remove_from_handouts, remove_handouts, reported_dates
from churnwatch.pruning.records import Pruning
from churnwatch.pruning.references import remove_from_references, remove_references_before
from churnwatch.pruning.scores import remove_from_scores, remove_scores, stored_scores
from churnwatch.retention.delivery import undelivered_notes
from churnwatch.scoring.output_table import remove_from_table
from churnwatch.sources.content import content_of
from churnwatch.sources.month_ends import open_rollup, save_event_history
from churnwatch.store.challenges import person
from churnwatch.store.erasures import add_erasures
from churnwatch.store.integrity import require_whole_ledger
from churnwatch.store.lists import ContentRestated, current_list
from churnwatch.store.records import Backfill, ErasureFinished, ErasureStarted
from churnwatch.workspace import Workspace
from monitoring.revising import store_entries

# Each holds rows of any date and customer, and is made again when it is needed.
REBUILT = ("data/pipeline", "data/reports/preview", ".dvc/cache")


@dataclass
class Pruned:
    dates: list[date] = field(default_factory=list)  # whose scores had some of the rows
    bank_files: list[str] = field(default_factory=list)  # in the inbox, which still have them
    edited_files: list[str] = field(default_factory=list)  # lists that people saved, which still have them
    notes: list[str] = field(default_factory=list)


def prune(workspace: Workspace, before: date | None, customers: list[str], who: str | None) -> Pruned:
    if bool(before) == bool(customers) or not all(map(str.strip, customers)):
        raise Refused("Give either --before DATE or --customer KEY.")
    if customers and not workspace.settings.columns.key:
        raise Refused("The extracts have no key, so no customer can be found. Prune by date.")
    require_whole_ledger(workspace)
    store_entries(workspace, workspace.scan())  # their files may be deleted next
    if before and workspace.settings.tables.events:  # as may the deliveries
        save_event_history(workspace, open_rollup(workspace))
    keys = pd.Series(customers, dtype="str").str.strip()
    pruned = _prune_before(workspace, before) if before else _prune_customers(workspace, keys)
    _clear_derived_data(workspace)
    workspace.ledger.add(Pruning(before=before, customers=len(customers), who=person(who)))
    remove_from_table(workspace, customers, before)
    if notes := undelivered_notes(workspace):
        raise Refused(f"The drive may still hold the rows. {' '.join(notes)} Repeat the command to be sure.")
    if customers:
        workspace.ledger.add(ErasureFinished(batch=_fingerprint_keys(keys)))
        _restate_list_content(workspace)
        pruned.bank_files = files_naming(workspace, keys)
    pruned.edited_files = list_edited_files(workspace, keys, before)
    return pruned


def _prune_before(workspace: Workspace, before: date) -> Pruned:
    old = {scores: day for scores, day in stored_scores(workspace).items() if day < before}
    pruned = Pruned(sorted({day for scores, day in old.items() if scores.parts}))
    for day in (day for day in reported_dates(workspace) if day < before):
        remove_handouts(workspace, day)
    if kept := remove_arms_before(workspace, before):
        pruned.notes.append(
            f"Kept: who was listed or held back on {', '.join(map(str, kept))}, with their risk and value. "
            "Cool-offs, control groups or later labels still depend on it. A later prune removes it."
        )
    for scores in old:
        remove_scores(scores)
    if versions := remove_references_before(workspace, before):
        pruned.notes.append(
            f"Kept: the sample of rows that {', '.join(versions)} compares extracts with. "
            "Prune again once a newer model is live."
        )
    pruned.bank_files = files_from_before(workspace, before)
    return pruned


def _prune_customers(workspace: Workspace, keys: pd.Series) -> Pruned:
    # First, since it may need their rows, which no reader gives once the erasure is recorded.
    unpruned_versions = remove_from_references(workspace, keys)
    add_erasures(workspace, keys)
    workspace.ledger.add(ErasureStarted(batch=_fingerprint_keys(keys)))
    for day in reported_dates(workspace):
        remove_from_handouts(workspace, day, keys)
    remove_from_arms(workspace, keys)
    dates = set()
    for scores, day in stored_scores(workspace).items():
        if scores.parts and is_among(keys, pd.concat([scores.read([KEY]), scores.read_closed()])[KEY]).any():
            remove_from_scores(scores, keys)
            dates.add(day)
    notes = [
        f"Kept: the rows without keys that {version} compares extracts with, since theirs can't be found. "
        "Prune again once a newer model is live."
        for version in unpruned_versions
    ]
    return Pruned(sorted(dates), notes=notes)


def _clear_derived_data(workspace: Workspace) -> None:
    if workspace.cache.exists():  # renamed first: half a cache would pass for a whole one
        remove(workspace.cache.rename(workspace.data / f"{UNFINISHED}cache"))
    for path in REBUILT:
        remove(workspace.root / path)


def _restate_list_content(workspace: Workspace) -> None:
    """Record the current list's extract without the erased rows, so that deleting them is no correction."""
    ledger, listed = workspace.ledger, current_list(workspace.ledger)
    if not (listed and (file := workspace.scan().newest_by_date().get(listed.as_of))):
        return
    if file.id == listed.extract or ledger.last(Backfill, extract=file.id, same_as=listed.extract):
        with suppress(Refused):
            ledger.add(ContentRestated(extract=listed.extract, content=content_of(workspace, file)))


def _fingerprint_keys(keys: pd.Series) -> str:
    return fingerprint(KeyHashes.from_hashes(hash_keys(keys)))
