"""Pruning the rows that a model version keeps to compare extracts with."""

from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.errors import Refused
from churnwatch.files import atomically, file_hash, remove, write_text
from churnwatch.history.training_table import REFERENCE_ROWS, SLOT
from churnwatch.keys import HASH, KEY, hash_keys, hash_rows, is_among
from churnwatch.models.folds import slot_of
from churnwatch.sources.cache import cached_extract
from churnwatch.store.versions import MANIFEST, REFERENCE, Version, find_champion, open_version
from churnwatch.workspace import Workspace

MIN_REMAINING_ROWS = 500  # that drift is still measured against


def remove_references_before(workspace: Workspace, before: date) -> list[str]:
    """Returns the versions that keep theirs: the champion, and any that is newer."""
    champion, kept = find_champion(workspace), []
    for version in _versions(workspace):
        if (newest := version.manifest.labelled[-1]) >= before:
            continue
        if champion and champion.is_whole and newest >= champion.manifest.labelled[-1]:
            kept.append(version.name)
        else:
            _remove_reference(version)
    return kept


def remove_from_references(workspace: Workspace, keys: pd.Series) -> list[str]:
    """Remove the customers' rows. Return the name of the champion if its rows can't be told apart."""
    champion, unpruned = find_champion(workspace), []
    for version in _versions(workspace):
        reference = pd.read_parquet(version.folder / REFERENCE)
        is_erased = _locate_rows(workspace, version, reference, keys) if version.has_reference else None
        if is_erased is None and version == champion:
            unpruned.append(version.name)
        elif is_erased is None:
            _remove_reference(version)
        elif is_erased.any():
            _replace_reference(version, reference[~is_erased])
    return unpruned


def _locate_rows(
    workspace: Workspace, version: Version, reference: pd.DataFrame, keys: pd.Series
) -> NDArray[np.bool_] | None:
    """Mark every row that may be one of the customers', or return None if that would leave too few.

    Releases 0.1.0 and 0.2.0 stored no hashes. Their rows are matched by value, or else by hash bucket.
    """
    if HASH in reference:
        return np.isin(reference[HASH], hash_keys(keys))
    numbers = list(version.spec.columns.number_inputs)
    if numbers and (rows := _load_source_rows(workspace, version, keys)) is not None:
        stored, erased = (
            hash_rows(each.reindex(columns=numbers).astype(float)) for each in (reference, rows)
        )
        return np.isin(stored, erased)
    if SLOT not in reference:
        return None
    in_bucket = np.isin(reference[SLOT], slot_of(hash_keys(keys)))
    return in_bucket if (~in_bucket).sum() >= MIN_REMAINING_ROWS else None


def _load_source_rows(workspace: Workspace, version: Version, keys: pd.Series) -> pd.DataFrame | None:
    """Load the customers' rows from the reference's extracts. Return None unless all are as they were."""
    if workspace.settings.tables.events:  # a month-end's features change with late postings
        return None
    present, manifest = {file.id: file for file in workspace.scan().of("extract")}, version.manifest
    parts, row_count = [], 0
    for file in reversed(manifest.files):
        if file.kind != "extract" or file.as_of not in manifest.labelled or row_count >= REFERENCE_ROWS:
            continue
        if file.id not in present:
            return None
        try:
            extract = cached_extract(workspace, present[file.id], version.spec.columns)
        except Refused:
            return None
        rows = extract.read(keys=keys)
        parts.append(rows[is_among(rows[KEY], keys)])
        row_count += extract.summary.rows
    return pd.concat(parts)


def _versions(workspace: Workspace) -> list[Version]:
    versions = [open_version(workspace, path.name) for path in sorted(workspace.store.glob("models/v*"))]
    return [version for version in versions if version.is_whole and (version.folder / REFERENCE).exists()]


def _remove_reference(version: Version) -> None:
    hashes = {name: sha256 for name, sha256 in version.manifest.hashes.items() if name != REFERENCE}
    _update_manifest(version, hashes=hashes)
    remove(version.folder / REFERENCE)


def _replace_reference(version: Version, rows: pd.DataFrame) -> None:
    """The manifest accepts both files while they are exchanged, so a kill leaves the version intact."""
    path = version.folder / REFERENCE
    with atomically(path) as temporary_path:
        rows.to_parquet(temporary_path, index=False)
        hashes = version.manifest.hashes | {REFERENCE: file_hash(temporary_path)}
        _update_manifest(version, hashes=hashes, previous_hashes={REFERENCE: file_hash(path)})
    _update_manifest(version, hashes=hashes, previous_hashes={})


def _update_manifest(version: Version, **fields: dict[str, str]) -> None:
    write_text(
        version.folder / MANIFEST, version.manifest.model_copy(update=fields).model_dump_json(indent=1)
    )
