"""What the files that `init` is given are called in the inbox."""

from datetime import date
from pathlib import Path

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.sources.inbox import is_simulated, table_files
from churnwatch.sources.placing import kind_of


def inbox_names(data: Path, as_of: date | None) -> dict[Path, str]:
    """Each file's name in the inbox, which has a date."""
    if not data.exists():
        raise Refused(f"--data {data}: there is no such file or folder.")
    paths = table_files(data) if data.is_dir() else [data]
    extracts = [path for path in paths if not data.is_dir() or kind_of(path.name) == "extract"]
    if not extracts:
        raise Refused(f"--data {data} holds no customer extract in CSV, Excel or Parquet.")
    undated = [path.name for path in extracts if not date_in_name(path.name)]
    if undated and len(extracts) > 1:
        raise Refused(
            f"{', '.join(undated)}: each extract of a history needs a date in its name, like 2026-03."
        )
    names = {path: _dated(path, as_of or date.today(), path in extracts) for path in paths}
    dates = [date_in_name(names[path]) for path in extracts]
    if twins := [path.name for path, day in zip(extracts, dates, strict=True) if dates.count(day) > 1]:
        raise Refused(f"{', '.join(twins)} have the same date. Give one extract for each date.")
    if len({is_simulated(path) for path in extracts}) > 1:
        raise Refused(
            f"--data {data} holds both simulated and real extracts. They never mix in one workspace."
        )
    return names


def holds_extracts(data: Path) -> bool:
    return any(kind_of(path.name) == "extract" for path in (table_files(data) if data.is_dir() else [data]))


def _dated(path: Path, as_of: date, is_extract: bool) -> str:
    name = path.name.lstrip(".~")
    if is_extract and (kind_of(name) != "extract" or name.lower().startswith("readme")):
        name = f"extract_{name}"
    if date_in_name(name):
        return name
    if kind_of(name) == "closures":
        raise Refused(f"{name} needs a date in its name: the day up to which it is complete.")
    stem, dot, suffixes = name.partition(".")
    return f"{stem}_{as_of}{dot}{suffixes if dot else '.csv'}"
