"""A file as a DataFrame whose columns have their kinds."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from churnwatch.errors import Refused
from churnwatch.reading.categories import read_categories
from churnwatch.reading.dates import date_orders, read_dates
from churnwatch.reading.header import Wanted
from churnwatch.reading.inference import infer_kind
from churnwatch.reading.keys import read_keys
from churnwatch.reading.numbers import decimal_marks, only, read_numbers
from churnwatch.reading.parquet import add_typed, open_typed
from churnwatch.reading.raw import Cells, Kind, Raw, incomplete
from churnwatch.reading.spelling import MISSING, fold
from churnwatch.reading.text import as_text, filled, without
from churnwatch.reading.unpacking import is_text_file, is_workbook, read_raw, unpacked
from churnwatch.reading.workbook import open_workbook
from churnwatch.settings.input import InputSettings


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    kinds: dict[str, Kind]
    spelling: dict[str, str]  # every column of the file, loaded or not, to its header in the file
    unreadable: dict[str, int]  # cells that weren't of their column's kind and became missing
    repairs: dict[str, int]  # what was dropped or mended, in plain words
    placeholders: dict[str, int] = field(default_factory=dict)  # dates such as 9999-12-31, now missing


def read_table(
    path: Path, settings: InputSettings, kinds: Mapping[str, Kind] | None = None, *, others: bool = False
) -> Table:
    """Read CSV, Excel or Parquet, or refuse with the cause and the cure.

    Without `kinds`, every column is loaded and its kind is inferred. With them, only those columns are,
    under the caller's names, and `others` adds the rest. A column that the file lacks is absent.
    """
    wanted = Wanted(kinds or {}, others or kinds is None, aliases=settings.aliases)
    with prefix_refusals(path):
        before = _state(path)
        raw = read_raw(path, settings, wanted)
        if _state(path) != before:
            raise incomplete("it changed while it was being read")
        return convert_raw(raw, settings, wanted)


def read_frame(frame: pd.DataFrame, settings: InputSettings, kinds: Mapping[str, Kind]) -> Table:
    """What `read_table` would give, had the frame been saved as Parquet."""
    wanted = Wanted(kinds, others=False, aliases=settings.aliases)
    raw = open_typed(list(map(str, frame.columns)), wanted)
    columns = {place: column for place, (_, column) in enumerate(frame.items()) if place in raw.cells}
    add_typed(raw, {place: _as_array(column) for place, column in columns.items()}, wanted)
    return convert_raw(raw, settings, wanted)


def read_headers(path: Path, settings: InputSettings) -> list[str]:
    with prefix_refusals(path):
        headers = read_raw(path, settings, Wanted({}, others=True, header_only=True)).names
    aliases = {fold(header): name for header, name in settings.aliases.items() if name not in headers}
    return [aliases.get(fold(header), header) for header in headers]


def first_text_bytes(path: Path) -> bytes:
    """Empty for a workbook or Parquet, whose text has no code page."""
    with prefix_refusals(path), unpacked(path, measure=False) as (stream, _):
        return stream.read(2**20) if is_text_file(stream) else b""


def sheet_readings(path: Path, settings: InputSettings) -> list[InputSettings]:
    """How to read each sheet of a workbook, or the one table of any other file."""
    sheets: list[str | None] = [*sheet_names(path)]
    return [settings.model_copy(update={"sheet": sheet}) for sheet in sheets or [None]]


def sheet_names(path: Path) -> list[str]:
    """Empty for a file that is no workbook."""
    with prefix_refusals(path), unpacked(path, measure=False) as (stream, size):
        if not is_workbook(stream):
            return []
        with open_workbook(stream, size) as book:
            return book.sheet_names


def _as_array(column: pd.Series) -> pa.Array:
    # A column of objects may mix numbers and text.
    array = pa.array(column.astype("str") if column.dtype == object else column)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


@contextmanager
def prefix_refusals(path: Path) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        refusal.args = (f"{path.name}: {str(refusal).removeprefix(f'{path.name}: ')}",)
        raise refusal from None
    except MemoryError:
        raise Refused(f"{path.name} doesn't fit in memory. Export fewer columns, or add memory.") from None
    except OSError as error:
        raise Refused(f"{path.name} can't be read: {error.strerror}. Check its path and rights.") from None


def _state(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def convert_raw(
    raw: Raw, settings: InputSettings, wanted: Wanted, scan_column: Callable[[str], Cells] = lambda name: []
) -> Table:
    """Convert the cells to their columns' kinds.

    If `raw` is one batch, `scan_column(name)` returns cells that show the format of the whole column.
    """
    rows = raw.row_count
    places = _choose_columns(raw, wanted)
    kinds = {
        name: wanted.kinds.get(name) or infer_kind(raw.cells[place], name) for name, place in places.items()
    }

    def shown(kind: Kind, evidence: Callable[[Cells], set[str]]) -> set[str]:
        return set().union(
            *(evidence(scan_column(name) or heads[name]) for name in places if kinds[name] == kind)
        )

    @cache
    def usual_mark(name: str, written: str) -> str | None:
        if column_mark := only(decimal_marks(scan_column(name))):
            return column_mark
        marks = shown("number", decimal_marks)
        if not marks and written == "." and raw.by_program:
            marks = {"."}
        return settings.decimal or (marks.pop() if len(marks) == 1 else None)

    @cache
    def usual_order() -> str | None:
        orders = shown("date", date_orders)
        return settings.date_order or (orders.pop() if len(orders) == 1 else None)

    heads = {name: [piece[:10_000] for piece in raw.cells[place][:1]] for name, place in places.items()}
    columns: dict[str, object] = {}
    unreadable: dict[str, int] = {}
    placeholders: dict[str, int] = {}
    # Numbers grow as they are converted, so they go last, when the other columns' working space is free.
    for name, place in sorted(places.items(), key=lambda item: kinds[item[0]] == "number"):
        cells, spelled = raw.cells.pop(place), raw.header[place] or name
        match kinds[name]:
            case "number":
                columns[name], unreadable[name] = read_numbers(cells, spelled, partial(usual_mark, name))
            case "date":
                columns[name], unreadable[name], placeholders[name] = read_dates(
                    cells, spelled, usual_order, partial(scan_column, name)
                )
            case "category":
                columns[name], respelled = read_categories(cells)
                raw.repairs["category spellings unified"] += respelled
            case "key":
                columns[name] = pd.array(read_keys(cells, spelled), dtype="str")
            case "text":
                texts = [without(as_text(piece), MISSING - {"na", "nan"}) for piece in cells]
                columns[name] = pd.array(pa.chunked_array(texts, pa.string()), dtype="str")
        del cells
        if rows > 1_000_000:
            pa.default_memory_pool().release_unused()
    return Table(
        frame=pd.DataFrame({name: columns[name] for name in places}, index=pd.RangeIndex(rows), copy=False),
        kinds=kinds,
        spelling={
            name: header or name
            for name, header in zip(raw.names, raw.header, strict=True)
            if header or name in kinds
        },
        unreadable={name: cells for name, cells in unreadable.items() if cells},
        repairs=dict(+raw.repairs),
        placeholders={name: cells for name, cells in placeholders.items() if cells},
    )


def _choose_columns(raw: Raw, wanted: Wanted) -> dict[str, int]:
    """Each name's place in the file. A join may repeat a column, which is harmless if the two agree."""
    places: dict[str, int] = {}
    for place, cells in raw.cells.items():
        name = raw.names[place]
        if name not in wanted.kinds and not (wanted.others and (raw.header[place] or _has_content(cells))):
            continue
        first = places.setdefault(name, place)
        if first != place:
            if not all(as_text(a).equals(as_text(b)) for a, b in zip(raw.cells[first], cells, strict=True)):
                raise Refused(
                    f"columns {first + 1} and {place + 1} are both named '{raw.header[place]}', and differ. "
                    "Rename or remove one."
                )
            raw.repairs["repeated columns dropped"] += 1
    return places


def _has_content(cells: Cells) -> bool:
    return any(filled(without(as_text(piece), frozenset({""}))) for piece in cells)
