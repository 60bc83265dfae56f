"""Keeping the values that `dvc exp run -S` leaves in `params.yaml` out of production, until they are adopted.

Settings are named `section.key` here.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic_core import to_jsonable_python

from churnwatch.errors import Refused
from churnwatch.files import write_text
from churnwatch.settings.params import editing, on_one_line, parse_settings, read_params
from churnwatch.store.ledger import Entry, Ledger

NOT_SET = "(not set)"

Values = dict[str, JsonValue]


class SetAside(Entry):
    """An experiment's values were taken out of `params.yaml`."""

    kind = "set_aside"
    experiment: str
    tried: Values
    in_force: Values

    @property
    def sentence(self) -> str:
        return (
            f"Experiment {self.experiment} left {in_words(self.tried)} in params.yaml. That was put back to "
            f'{in_words(self.in_force)}. To use it in production, run: churnwatch adopt --reason "…"'
        )


class Adoption(Entry):
    kind = "adoption"
    experiment: str
    values: Values
    who: str
    why: str


class SettingsNote(BaseModel):
    """The settings in force when `params.yaml` was last looked at, and what experiments have left there."""

    in_force: Values
    experiment: str = ""
    left: Values = {}


def read_in_force(root: Path) -> dict[str, Any]:
    """`params.yaml` without the values that experiments have left in it."""
    document, note = read_params(root / "params.yaml"), _read_note(root)
    if note:
        _assign(document, _before(note, _still_left(note, document)))
    return document


def read_last_in_force(root: Path) -> dict[str, Any] | None:
    """Return the settings that the last run used, whatever `params.yaml` holds now."""
    if not (note := _read_note(root)):
        return None
    document: dict[str, Any] = {}
    _assign(document, note.in_force)
    return document


def leftovers(root: Path) -> Values:
    note = _read_note(root)
    return _still_left(note, read_params(root / "params.yaml")) if note else {}


def note_experiment(
    root: Path, name: str, has_set: Callable[[str], bool], committed: Callable[[], Mapping[str, Any]]
) -> None:
    """What it hasn't set was edited by hand, and is in force. `committed` stands in before the first run."""
    document = read_params(root / "params.yaml")
    note, written = _read_note(root) or SettingsNote(in_force=_flat(committed())), _flat(document)
    names = [*_still_left(note, document), *filter(has_set, written | note.in_force)]
    before = _before(note, dict.fromkeys(names))
    left = {key: written.get(key, NOT_SET) for key in names if written.get(key, NOT_SET) != before[key]}
    _write_note(root, SettingsNote(in_force=written | before, experiment=name, left=left))


def set_experiments_aside(root: Path, ledger: Ledger) -> SetAside | None:
    """DVC records `params.yaml` as what a stage ran with, so production must have its own values there."""
    note, entry = _read_note(root), None
    if note and (tried := leftovers(root)):
        ledger.add(entry := SetAside(experiment=note.experiment, tried=tried, in_force=_before(note, tried)))
        with editing(root / "params.yaml") as document:
            _assign(document, entry.in_force)
    if (settled := SettingsNote(in_force=_flat(read_params(root / "params.yaml")))) != note:
        _write_note(root, settled)
    return entry


def adopt_experiment(root: Path, ledger: Ledger, who: str, why: str) -> Adoption:
    """The newest, whether its values are still in `params.yaml` or have been set aside."""
    newest = set_experiments_aside(root, ledger) or ledger.last(SetAside)
    written = _flat(read_params(root / "params.yaml"))
    if not newest or all(written.get(key, NOT_SET) == value for key, value in newest.tried.items()):
        raise Refused("No experiment waits to be adopted. Run one with `dvc exp run -S SECTION.KEY=VALUE`.")
    with editing(root / "params.yaml") as document:
        _assign(document, newest.tried)
        parse_settings(document)
    ledger.add(adoption := Adoption(experiment=newest.experiment, values=newest.tried, who=who, why=why))
    set_experiments_aside(root, ledger)
    return adoption


def in_words(values: Values) -> str:
    return ", ".join(f"{key}={value}" for key, value in values.items())


def _still_left(note: SettingsNote, document: Mapping[str, Any]) -> Values:
    """A value that has been edited since is the editor's own."""
    written = _flat(document)
    return {key: value for key, value in note.left.items() if written.get(key, NOT_SET) == value}


def _before(note: SettingsNote, changed: Values) -> Values:
    return {key: note.in_force.get(key, NOT_SET) for key in changed}


def _flat(document: Mapping[str, Any]) -> Values:
    return {
        f"{section}.{key}": to_jsonable_python(value)
        for section, values in document.items()
        if isinstance(values, Mapping)
        for key, value in values.items()
    }


def _assign(document: dict[str, Any], values: Values) -> None:
    for name, value in values.items():
        section, _, key = name.partition(".")
        if value != NOT_SET:
            document.setdefault(section, {})[key] = on_one_line(value)
        elif key in document.get(section, {}):
            del document[section][key]
            if not document[section]:
                del document[section]


def _note_path(root: Path) -> Path:
    return root / "data" / "store" / "settings.json"


def _read_note(root: Path) -> SettingsNote | None:
    try:
        return SettingsNote.model_validate_json(_note_path(root).read_bytes())
    except FileNotFoundError, ValidationError:
        return None


def _write_note(root: Path, note: SettingsNote) -> None:
    write_text(_note_path(root), note.model_dump_json(indent=1))
