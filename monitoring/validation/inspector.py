"""Whether a file is broken, by all that a workspace knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from churnwatch.dates import date_in_name, months_between
from churnwatch.errors import Refused
from churnwatch.history.known_files import cutoff_for, files_known_on, validated_before
from churnwatch.labels.leaving import Leaving
from churnwatch.settings.columns import ColumnSettings
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.extracts import Extract, read_extract
from churnwatch.sources.inbox import Inbox, InboxFile
from churnwatch.store.records import Acceptance, accepted_ids
from churnwatch.store.versions import Version, find_champion, require_champion
from churnwatch.workspace import Workspace
from monitoring.findings import Inspection
from monitoring.validation.alone import inspect_alone, open_alone, unreadable
from monitoring.validation.continuity import Continuity
from monitoring.validation.contract import Contract
from monitoring.validation.evidence import Tally
from monitoring.validation.headers import renamed_label, with_column_advice
from monitoring.validation.history import inspect_history
from monitoring.validation.roster import Roster
from monitoring.validation.structure import as_spelled, sequence_faults, unless_accepted
from monitoring.validation.validator import Validator


@dataclass(frozen=True)
class Inspector:
    """An inbox file takes `read`, `count` for each partition, and `judge`. Any other file takes `check`."""

    workspace: Workspace

    def read(self, file: InboxFile) -> Inspection:
        """All but the champion's contract. With no champion, the file is judged as training will judge it."""
        found = open_alone(self.workspace, file, self.columns)
        if not found.rows:
            return found
        roster = self._roster(file)
        if self._champion:
            earlier = self._good_before(file.as_of)
        else:
            history = self.history_until(file)
            found = found.model_copy(update={"faults": history.pop(file).faults})
            earlier = [self._roster(each) for each in history if not history[each].faults]
        found += self._renamed_label(self.workspace.inbox / file.name, roster, earlier)
        if earlier and not self._waived(found, file).faults:
            last, limits = earlier[-1], self.workspace.settings.inbox
            found += Inspection(faults=sequence_faults(roster.summary, last.summary, last.as_of, limits))
        if self._champion and not self._waived(found, file).faults:
            found += self._continuity.judge(roster, earlier)
        if self.workspace.settings.tables.events and isinstance(left := self._continuity.closures, Leaving):
            found += Inspection(notes=left.describe(file.as_of))
        for other in self._inbox.of("extract"):
            if other.as_of == file.as_of and other.id != file.id:
                found += Inspection(notes=[f"{file.name} is newer than {other.name}, and takes its place."])
        for delivery in self._inbox.replaced:
            if 0 <= months_between(delivery.as_of, file.as_of) <= 1:
                found += Inspection(
                    notes=[f"{delivery.name} is not read: a later file of its date replaces it."]
                )
        found = self._waived(found, file)
        return found if self._champion else self._explained(found, roster, earlier)

    def count(self, part: Path) -> list[Tally]:
        return self.validator.count(pd.read_parquet(part))

    def judge(self, file: InboxFile, read: Inspection, partitions: Sequence[list[Tally]]) -> Inspection:
        sample = cached_extract(self.workspace, file, self.columns).sample()
        found = read + self._waived(self.validator.judge(sample, partitions), file)
        return self._explained(found, self._roster(file), self._good_before(file.as_of))

    def inspect(self, file: InboxFile) -> Inspection:
        """Run `read`, `count` and `judge` in this process. It records nothing."""
        found = self.read(file)
        return self.judge(file, found, [self.count(part) for part in found.parts]) if found.rows else found

    def check(
        self, path: Path, as_of: date, *, in_sequence: bool = False
    ) -> tuple[Inspection, Extract | None]:
        """Records nothing. The extract comes with the inspection unless it is broken."""
        try:
            extract = read_extract(path, as_of, self.columns, self.workspace.settings)
        except Refused as refusal:
            return unreadable(refusal), None
        found, roster = (
            inspect_alone(self.workspace, path, extract.summary, self.columns),
            Roster(as_of, lambda: extract),
        )
        dated = date_in_name(path.name) is not None
        # A file with no date of its own is a choice of customers, and so is one of under half the size.
        earlier = self._good_before(as_of + timedelta(days=not dated)) if in_sequence else []
        if in_sequence and not found.faults:
            found += self._renamed_label(path, roster, earlier)
            whole = dated and all(2 * found.rows >= last.summary.rows for last in earlier[-1:])
            found += self._continuity.judge(roster, earlier, whole=whole)
        if found.rows:
            found += self.validator.validate(extract.frame)
        return self._explained(found, roster, earlier), None if found.faults else extract

    def history_until(self, file: InboxFile) -> dict[InboxFile, Inspection]:
        known = files_known_on(self.workspace, self._inbox, cutoff_for(file, self._inbox))
        earlier = [each for each in known.extracts if each.as_of < file.as_of]
        return inspect_history(self.workspace, known.only([*earlier, file]))

    def faulty_late_labels(self, before: date) -> dict[InboxFile, Inspection]:
        """Extracts that were sent again with their labels. They get no cycle, but are measured against."""
        known, found = files_known_on(self.workspace, self._inbox, before), {}
        vetted = {*validated_before(self.workspace, self._inbox, before).extracts}
        for file in known.extracts:
            if (
                file.id in {*known.relabelled} - {*known.accepted}
                and file.as_of < before
                and file not in vetted
            ):
                alone = open_alone(self.workspace, file, self.columns)
                earlier = self._good_before(file.as_of)
                faults = alone.faults or self._continuity.label_faults(self._roster(file), earlier)
                found[file] = Inspection(faults=faults, rows=alone.rows)
        return {file: inspection for file, inspection in found.items() if inspection.faults}

    @cached_property
    def validator(self) -> Validator:
        """The champion's contract and, until a model has learned of it, the last accepted change's."""
        champion = require_champion(self.workspace)
        contracts, manifest = [Contract.stored_in(champion)], champion.manifest
        trained_on = {file.id for file in manifest.files if file.as_of in manifest.labelled}
        changes = [each for each in self.workspace.ledger.all(Acceptance) if each.contract]
        if changes and changes[-1].extract not in trained_on:
            changed = Contract.model_validate_json(changes[-1].contract or "")
            if changed.columns.keys() >= contracts[0].columns.keys():
                contracts.append(changed.without(changed.columns.keys() - contracts[0].columns.keys()))
        return Validator.of(contracts, self.workspace.settings)

    @property
    def columns(self) -> ColumnSettings:
        return self._champion.spec.columns if self._champion else self.workspace.settings.columns

    @cached_property
    def _champion(self) -> Version | None:
        return find_champion(self.workspace)

    @cached_property
    def _inbox(self) -> Inbox:
        return self.workspace.scan(remember=False)

    @cached_property
    def _continuity(self) -> Continuity:
        churn = self._champion.evaluation.metrics.base_rate if self._champion else None
        return Continuity.of(self.workspace, self._inbox.of("closures"), churn)

    def _roster(self, file: InboxFile) -> Roster:
        return Roster(file.as_of, partial(cached_extract, self.workspace, file, self.columns))

    def _good_before(self, day: date) -> list[Roster]:
        return [self._roster(file) for file in validated_before(self.workspace, self._inbox, day).extracts]

    def _waived(self, found: Inspection, file: InboxFile) -> Inspection:
        faults = unless_accepted(found.faults, file.id in accepted_ids(self.workspace.ledger))
        waived = [f"Accepted by a person: {fault.cause}" for fault in found.faults if fault not in faults]
        return found.model_copy(update={"faults": faults, "notes": found.notes + waived})

    def _renamed_label(self, path: Path, roster: Roster, earlier: list[Roster]) -> Inspection:
        last = earlier[-1].summary if earlier else None
        return Inspection(faults=renamed_label(path, roster.summary, last, self.workspace.settings))

    def _explained(self, found: Inspection, roster: Roster, earlier: list[Roster]) -> Inspection:
        last = earlier[-1].summary if earlier else None
        found = with_column_advice(found, roster.summary, last, self.workspace.settings)
        return found.model_copy(update={"faults": as_spelled(found.faults, roster.summary)})
