"""Get the macro series from wherever they can be had, and say where that was."""

import os
from collections import defaultdict
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.macro.folder import read_series
from churnwatch.macro.kept import Try, read_copy, read_tries, refresh_copies
from churnwatch.macro.releases import combine
from churnwatch.settings.input import InputSettings
from churnwatch.settings.macro import MacroSettings

FRED_NOTICE = (
    "This product uses the FRED® API but is not endorsed or certified by the "
    "Federal Reserve Bank of St. Louis."
)
HOW_TO_ADD = (
    "It runs without macro features. To add them, download the series from their publishers (UNRATE and "
    "CUUR0000SA0R from the BLS, DFF and MPRIME from the Federal Reserve Board, HOUST from the Census "
    "Bureau), name the files like UNRATE.csv, and set macro.folder."
)


def refresh_macro(
    settings: MacroSettings, root: Path, kept: Path, today: date, input_settings: InputSettings | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """All known values of the series, and notes for the report. A failure at FRED is a note, not an error."""
    key = "" if settings.simulated else os.environ.get("FRED_API_KEY", "").strip()
    if not settings.series:
        return combine([]), ["Running without macro features: macro.series is empty."]
    # A shell without the key must score as the schedule does, so FRED's copies outlast it.
    from_fred = bool(key) or (not settings.folder and any(kept.glob("*.parquet")))
    if not from_fred and not settings.folder:
        return combine([]), ["Running without macro features: put the publishers' files in macro.folder."]
    tries = refresh_copies(settings, key, kept, today) if key else read_tries(kept) if from_fred else {}
    parts = []
    sources: defaultdict[str, list[str]] = defaultdict(list)
    for name in settings.series:
        last = tries.get(name, Try())
        part = read_copy(kept, name) if from_fred else None
        source = _age(last, today)
        if part is None and settings.folder:
            part = read_series(root / settings.folder, name, settings, input_settings or InputSettings())
            source = f"{'simulated series' if settings.simulated else 'read'} from {settings.folder}"
        if part is None or part.empty:
            source = f"left out, with no values in {settings.folder}" if settings.folder else "left out"
        else:
            parts.append(part)
        sources[f"{source}. {last.problem}" if last.problem else source].append(name)
    notes = [f"{', '.join(names)}: {source}." for source, names in sources.items()]
    return combine(parts), notes + [FRED_NOTICE] * from_fred


def _age(last: Try, today: date) -> str:
    if last.fetched is None:
        return "the last good copy from FRED, of unknown age"
    if last.problem is None and last.fetched == today:
        return f"fetched from FRED on {last.fetched}"
    days = (today - last.fetched).days
    return f"the last good copy from FRED, fetched on {last.fetched}, {days} day{'s' * (days != 1)} old"
