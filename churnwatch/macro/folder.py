"""Macro series from files, as FRED or their publishers save them."""

import re
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.files import TABLE_SUFFIXES
from churnwatch.macro.publishers import as_published
from churnwatch.macro.releases import first_releases
from churnwatch.reading import Kind, fold, read_frame, read_table
from churnwatch.settings.input import InputSettings
from churnwatch.settings.macro import MacroSettings

_DATE_NAMES = ("observationdate", "date", "periodstartdate", "period", "month")
_RELEASE_NAMES = ("realtimestart", "realtimestartdate", "releasedate")


def read_series(
    folder: Path, series: str, settings: MacroSettings, input_settings: InputSettings
) -> pd.DataFrame | None:
    """The series from the file that is named after it, if there is one."""
    path = _find_file(folder, series)
    if path is None:
        return None
    if (published := as_published(path, series, input_settings)) is None:
        roles = _find_roles(path, series, input_settings)
        table = read_table(path, input_settings, _kinds(roles))
    else:
        roles = {"date": "date", "value": "value"}
        table = read_frame(published, input_settings, _kinds(roles))
    for name, cells in table.unreadable.items():
        if cells > max(1, len(table.frame) // 50):
            raise Refused(
                f"{path.name}: {cells:,} cells of column '{table.spelling[name]}' aren't "
                f"{table.kinds[name]}s. Download the series again."
            )
    observed = table.frame.rename(columns=roles).dropna(subset=["date", "value"]).drop_duplicates()
    if observed.drop(columns="value").duplicated().any():
        raise Refused(f"{path.name} has different values for one date. Keep one series in each file.")
    return first_releases(series, observed, settings.lag_days[series])


def _kinds(roles: dict[str, str]) -> dict[str, Kind]:
    return {name: "number" if role == "value" else "date" for name, role in roles.items()}


def _find_file(folder: Path, series: str) -> Path | None:
    if not folder.is_dir():
        raise Refused(f"macro.folder is {folder}, which is not a folder. Correct it, or set it to null.")
    named = re.compile(rf"(?<![a-z0-9]){series}(?![a-z0-9])", re.IGNORECASE)
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in TABLE_SUFFIXES and named.search(path.stem) and path.name[0] not in ".~"
    ]
    if len(paths) > 1:
        names = " and ".join(path.name for path in paths)
        raise Refused(f"macro.folder has several files for {series}: {names}. Keep one.")
    return paths[0] if paths else None


def _find_roles(path: Path, series: str, input_settings: InputSettings) -> dict[str, str]:
    """Publishers name the two columns in many ways, and some not at all."""
    kinds = read_table(path, input_settings).kinds
    by_fold = {fold(name): name for name in kinds}

    def named(*names: str) -> list[str]:
        return [by_fold[name] for name in names if name in by_fold][:1]

    released = named(*_RELEASE_NAMES)
    dates = named(*_DATE_NAMES) or [name for name in kinds if kinds[name] == "date" and name not in released]
    values = named(fold(series), "value") or [n for n in kinds if kinds[n] == "number" and n not in dates]
    if len(dates) != 1 or len(values) != 1:
        raise Refused(
            f"{path.name} needs one column of dates and one of values. Name them date and {series}."
        )
    return {dates[0]: "date", values[0]: "value"} | dict.fromkeys(released, "realtime_start")
