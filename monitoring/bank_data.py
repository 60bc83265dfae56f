"""A bank's data for `init`, `profile` and `study`, once it has passed the checks that need no model."""

import weakref
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.history.history import History, InMemory
from churnwatch.history.known_files import files_known_on, newest_cutoff
from churnwatch.history.loading import load_history
from churnwatch.history.snapshot import read_validated
from churnwatch.macro.releases import combine
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.params import Settings
from churnwatch.setup.hints import Hints
from churnwatch.setup.questions import until_settled
from churnwatch.setup.survey import Survey, survey_files
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.extracts import read_extract
from churnwatch.sources.inbox import InboxFile, is_simulated
from churnwatch.studies.labelled import LabelledData
from churnwatch.workspace import Workspace
from monitoring.validation.structure import reading_notes, structure_faults, unless_accepted


def survey(names: dict[Path, str], hints: Hints, scratch: Path) -> Survey:
    """A history may have a broken month, but a lone extract must be sound."""
    found = survey_files(names, hints, scratch)
    first, *later = found.extracts.values()
    if not later and (faults := structure_faults(found.summary, found.settings.columns)):
        cure = "Correct the file, or name another column with --id or --label."
        raise Refused(f"{first.name}: {' '.join(fault.cause for fault in faults)} {cure}")
    return replace(found, notes=found.notes + reading_notes(found.summary))


def labelled_file(path: Path, hints: Hints, as_of: date | None) -> LabelledData:
    if not path.is_file():
        raise Refused(f"--data {path}: there is no such file. For a history of extracts, make a workspace.")
    names = {path: f"extract_{as_of or date_in_name(path.name) or date.today()}"}
    scratch = TemporaryDirectory()
    found = until_settled(lambda hints: survey(names, hints, Path(scratch.name)), hints)
    settings = Settings(columns=found.settings.columns, input=found.settings.input)

    def history(columns: ColumnSettings) -> History:
        read = {day: read_extract(part, day, columns, settings) for day, part in found.extracts.items()}
        frames = {day: InMemory(extract.frame[extract.usable]) for day, extract in read.items()}
        return History(frames, combine([]), settings.labels)

    # The months of a file that was split are needed for as long as they can be read.
    weakref.finalize(history, scratch.cleanup)
    return LabelledData(path.name, settings, history, is_simulated(path), found.notes)


def labelled_workspace(workspace: Workspace) -> LabelledData:
    """Without the extracts that are in quarantine, that training left out, or that are malformed."""
    inbox = workspace.scan()
    if not inbox.of("extract"):
        raise Refused("data/inbox has no extract. Add one, or name a file with --data.")
    pinned = files_known_on(workspace, inbox, newest_cutoff(inbox))
    left_out = read_validated(workspace).left_out if (workspace.pipeline / "validated.json").exists() else {}

    def is_sound(file: InboxFile) -> bool:
        columns = workspace.settings.columns
        faults = structure_faults(cached_extract(workspace, file, columns).summary, columns)
        return not unless_accepted(faults, file.id in pinned.accepted)

    good = pinned.only([file for file in pinned.extracts if file.name not in left_out and is_sound(file)])
    if not load_history(workspace, good, workspace.settings.columns).labelled_dates():
        raise Refused(
            "No sound extract in data/inbox has labels yet. Wait for them, or name a file with --data."
        )
    return LabelledData(
        workspace.root.name,
        workspace.settings,
        lambda columns: load_history(workspace, good, columns),
        any(is_simulated(workspace.inbox / file.name) for file in good.extracts),
        [f"{file.name} is broken, and left out." for file in pinned.extracts if file not in good.extracts],
    )
