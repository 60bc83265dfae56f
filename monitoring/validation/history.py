"""Which extracts of a history are fit to learn from.

There is no champion's contract to go by in a first training, and a history changes over the years. So the
newest extract that most others agree with is trusted, and each of the rest must pass the contract of the
good one next to it. An extract has one verdict: values that a cycle passed, or went by, are not judged again.
"""

from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import pandas as pd

from churnwatch.history.known_files import KnownFiles
from churnwatch.labels.closures import labels_due
from churnwatch.runtime.cluster import map_on_cluster
from churnwatch.sources.cache import CachedExtract, cached_extract
from churnwatch.sources.content import content_of
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.records import Finding
from churnwatch.workspace import Workspace
from monitoring.findings import Inspection
from monitoring.validation.alone import open_alone
from monitoring.validation.continuity import Continuity
from monitoring.validation.contract import Contract
from monitoring.validation.evidence import Tally
from monitoring.validation.headers import describe_later_columns
from monitoring.validation.roster import Roster
from monitoring.validation.structure import sequence_faults, unless_accepted
from monitoring.validation.validator import Validator

ANCHORS = 3  # tried, newest first, before the oldest extract is trusted instead
# After such a change, a value no longer means what it did, so the rows before it would mislead.
NEW_MEANING = {"units", "flipped", "swapped"}

Faults = dict[InboxFile, list[Finding]]
Columns = dict[InboxFile, set[str]]


def inspect_history(workspace: Workspace, pinned: KnownFiles) -> dict[InboxFile, Inspection]:
    """The extracts within training's reach, oldest first."""
    settings = workspace.settings
    reach = settings.history.extracts + max(settings.features.trend_months, default=0)
    found, readable, labelled_rows = {}, {}, [0]
    for file in reversed(pinned.extracts):
        if sum(labelled_rows) > reach * max(labelled_rows):
            break
        alone = open_alone(workspace, file, settings.columns)
        faults = unless_accepted(alone.faults, file.id in pinned.accepted)
        found[file] = Inspection(faults=faults, notes=alone.notes)
        if not faults:
            readable[file] = cached_extract(workspace, file, settings.columns)
            covered = pinned.closures and labels_due(file.as_of, settings.labels) <= pinned.closures[-1].as_of
            labelled_rows.append(alone.rows if covered or readable[file].summary.labelled else 0)
    if settings.tables.events:  # each month's events have been held against the months before
        return dict(reversed(found.items()))
    extracts = dict(reversed(readable.items()))
    to_come = _columns_to_come(extracts, settings.columns.inputs)
    for old, later in pairwise(extracts):
        summaries = extracts[old].summary, extracts[later].summary
        found[old] += Inspection(
            notes=describe_later_columns(to_come[old] - to_come[later], *summaries, settings)
        )
    compared = _compare(workspace, extracts, pinned, to_come) if extracts else {}
    alike = {file: extract for file, extract in extracts.items() if not compared[file]}
    compared |= _follow(workspace, alike, pinned)
    return {file: found[file] + Inspection(faults=compared.get(file, [])) for file in reversed(found)}


def _follow(workspace: Workspace, extracts: dict[InboxFile, CachedExtract], pinned: KnownFiles) -> Faults:
    """Hold each against the good ones before it, as a cycle does. Where most fail, doubt the first."""
    continuity, files = Continuity.of(workspace, pinned.closures), list(extracts)
    rosters = [Roster(file.as_of, partial(extracts.__getitem__, file)) for file in files]

    def onwards(start: int) -> Faults:
        faults, good = {}, list[Roster]()
        for place in range(start, len(files)):
            found = continuity.judge(rosters[place], good, rosters[place + 1 :])
            faults[files[place]] = unless_accepted(found.faults, files[place].id in pinned.accepted)
            good += [] if faults[files[place]] else [rosters[place]]
        return faults

    from_first = onwards(0)
    for start in range(min(ANCHORS, len(files))):
        faults = onwards(start) if start else from_first
        if start + sum(map(bool, faults.values())) < len(files) / 2:
            doubted = [file for file in files[:start] if file.id not in pinned.accepted]
            return faults | {file: list(map(_outvoted, from_first[files[start]])) for file in doubted}
    return from_first


def _outvoted(fault: Finding) -> Finding:
    cause = f"The later extracts agree with each other, and not with this one. Of the next: {fault.cause}"
    return fault.model_copy(update={"cause": cause})


def _compare(
    workspace: Workspace, extracts: dict[InboxFile, CachedExtract], pinned: KnownFiles, to_come: Columns
) -> Faults:
    settings, files = workspace.settings, list(extracts)
    contract = cache(lambda file: Contract.of(extracts[file].sample(), settings.columns))

    @cache
    def has_passed(file: InboxFile) -> bool:
        if file.id in pinned.standards:
            return True
        return file.as_of in pinned.passed and pinned.passed[file.as_of] == content_of(workspace, file)

    def is_accepted(file: InboxFile) -> bool:
        """Itself, or before it was sent again with its labels."""
        on_its_date = any(each.startswith(str(file.as_of)) for each in pinned.accepted)
        return file.id in pinned.accepted or (on_its_date and has_passed(file))

    @cache
    def judge(file: InboxFile, by: InboxFile) -> list[Finding]:
        extract, precedes_change = extracts[file], by.as_of > file.as_of and is_accepted(by)
        if has_passed(file) and not precedes_change:
            return []
        validator = Validator.of([contract(by).without(to_come[file])], settings)
        counts = map_on_cluster(partial(_count, validator), workspace, extract.parts)
        found = validator.judge(extract.sample(), counts).faults
        if precedes_change and any(fault.kind in NEW_MEANING for fault in found):
            cause = f"It is from before the change that was accepted for {by.as_of}."
            return [Finding(kind="superseded", columns=[], cause=cause)]
        if by.as_of < file.as_of and extract.summary.content == extracts[by].summary.content:
            found += sequence_faults(extract.summary, extracts[by].summary, by.as_of, settings.inbox)
        return [] if has_passed(file) else unless_accepted(found, file.id in pinned.accepted)

    def outwards(anchor: InboxFile) -> Faults:
        faults: Faults = {}
        place = files.index(anchor)
        for side in (files[place + 1 :], files[:place][::-1]):
            neighbour = anchor
            for file in side:
                faults[file] = judge(file, neighbour)
                neighbour = neighbour if faults[file] else file
        # A column that has gone empty or constant makes a contract that anything passes.
        agreeing = [file for file in faults if not faults[file]]
        nearest = min(agreeing, key=lambda file: abs(file.as_of - anchor.as_of), default=anchor)
        return faults | {anchor: judge(anchor, nearest)}

    # A file that was sent again is never the anchor: it is the later copy that has the wrong date.
    originals = list({extracts[file].summary.content: file for file in reversed(files)}.values())
    for anchor in sorted(originals, key=lambda file: file.as_of, reverse=True)[:ANCHORS]:
        faults = outwards(anchor)
        against = sum(found[0].kind != "superseded" for found in faults.values() if found)
        if not faults[anchor] and (has_passed(anchor) or against < len(files) / 2):
            return faults
    return outwards(files[0])


def _columns_to_come(extracts: dict[InboxFile, CachedExtract], inputs: list[str]) -> Columns:
    """For each extract, the inputs that neither it nor any earlier one has any values for."""
    to_come, unseen = {}, set(inputs)
    for file, extract in extracts.items():
        filled = extract.sample().dropna(axis="columns", how="all") if unseen else ()
        to_come[file] = unseen = unseen - set(filled)
    # One that no extract has is a slip in the settings.
    return {file: columns - unseen for file, columns in to_come.items()}


def _count(validator: Validator, _workspace: Workspace, part: Path) -> list[Tally]:
    return validator.count(pd.read_parquet(part))
