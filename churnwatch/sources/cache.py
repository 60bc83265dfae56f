"""Inbox files, read once and kept as Parquet under their hash. The cache can be deleted at any time."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from churnwatch.files import Replaced as Replaced
from churnwatch.files import atomically, fingerprint, pinned, remove
from churnwatch.keys import KEY, comparable
from churnwatch.labels.closures import Closures
from churnwatch.labels.restating import with_file
from churnwatch.runtime.provenance import code_fingerprint
from churnwatch.settings.columns import ColumnSettings
from churnwatch.sources.extracts import Extract, Summary, kinds_to_read, read_extract, sample_rows
from churnwatch.sources.inbox import InboxFile
from churnwatch.sources.month_ends import month_end_recipe, read_leaving, read_month_end
from churnwatch.sources.side_files import read_closures
from churnwatch.store.erasures import load_erasures
from churnwatch.workspace import Workspace

MOST_CELLS = 20_000_000  # in one partition, so that wide extracts fit in memory too
SEAL = "seal"


@dataclass(frozen=True)
class CachedExtract:
    """Each customer's first row, but for the erased, in partitions that workers can take one by one."""

    folder: Path

    @cached_property
    def summary(self) -> Summary:
        return Summary.model_validate_json((self.folder / "summary.json").read_bytes())

    @property
    def parts(self) -> list[Path]:
        return sorted(self.folder.glob("part-*.parquet"))

    def sample(self) -> pd.DataFrame:
        return pd.read_parquet(self.folder / "sample.parquet")

    def read(self, columns: Sequence[str] | None = None, keys: pd.Series | None = None) -> pd.DataFrame:
        """With `keys`, partitions that can't hold any of them are passed over."""
        present = pq.read_schema(self.parts[0]).names
        wanted = [column for column in columns or present if column in present]
        span = None if keys is None else _key_range(keys)
        tables = [
            pq.read_table(part, columns=wanted) for part in self.parts if not span or _overlaps(part, *span)
        ]
        return pa.concat_tables(tables).to_pandas() if tables else pd.DataFrame(columns=wanted)


def cached_extract(workspace: Workspace, file: InboxFile, columns: ColumnSettings) -> CachedExtract:
    settings = workspace.settings
    roles = columns.model_dump(exclude={"calendar"})
    reading = (roles, kinds_to_read(columns, settings), settings.input, settings.compute.partition_rows)
    erasures = load_erasures(workspace)
    name = fingerprint(
        file.as_of, reading, erasures, month_end_recipe(workspace, file.as_of), code_fingerprint(__name__)
    )
    folder = workspace.cache / "extracts" / f"{file.sha256[:16]}-{name}"
    if folder.exists() and not _is_sealed(folder):
        remove(folder)
    if not folder.exists():
        extract = _read(workspace, file, columns)
        usable = extract.usable & ~erasures.contains(extract.frame[KEY])
        frame = extract.frame if usable.all() else extract.frame[usable]
        size = min(settings.compute.partition_rows, MOST_CELLS // frame.shape[1])
        with atomically(folder, keep_existing=True) as draft:
            draft.mkdir()
            for number, start in enumerate(range(0, max(len(frame), 1), size)):
                write_part(frame[start : start + size], draft / f"part-{number:05}.parquet")
            write_part(sample_rows(frame), draft / "sample.parquet")
            (draft / "summary.json").write_text(extract.summary.model_dump_json(), encoding="utf-8")
            (draft / SEAL).write_text(_seal(draft))
    return CachedExtract(folder)


def write_part(frame: pd.DataFrame, path: Path, group_rows: int | None = None) -> None:
    """Notes the range of its keys. Dictionaries and statistics would double the time to write it."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    low, high = _key_range(frame[KEY])
    table = table.replace_schema_metadata({**table.schema.metadata, b"low": low, b"high": high})
    coded = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    pq.write_table(table, path, row_group_size=group_rows, use_dictionary=coded, write_statistics=False)


def cached_closures(workspace: Workspace, files: Sequence[InboxFile]) -> Closures | None:
    """All files together. Each result is kept, so a new file is read alone."""
    if not files:
        return None
    if workspace.settings.tables.events:
        return read_leaving(workspace, files[-1])
    settings, folder = workspace.settings, workspace.cache / "closures"
    erasures = load_erasures(workspace)
    reading = (settings.columns.key, settings.labels, settings.input, erasures, code_fingerprint(__name__))
    paths = [folder / f"{fingerprint(files[: last + 1], reading)}.parquet" for last in range(len(files))]
    done, table = 0, None
    for number, path in reversed(list(enumerate(paths, 1))):
        with suppress(OSError, pa.ArrowException):  # missing, or damaged
            done, table = number, pd.read_parquet(path)
            break
    for file in files[done:]:
        with pinned(workspace.inbox / file.name, file.sha256) as path:
            new = read_closures(path, settings)
        new[KEY] = pd.array(comparable(new[KEY]), dtype="str")
        table = with_file(table, new[~erasures.contains(new[KEY])], file.as_of)
    assert table is not None
    if done < len(files):
        with atomically(paths[-1]) as draft:
            table.to_parquet(draft, index=False)
        for path in paths[: max(done - 1, 0)]:
            remove(path)
    return Closures(table, files[-1].as_of)


def _read(workspace: Workspace, file: InboxFile, columns: ColumnSettings) -> Extract:
    if workspace.settings.tables.events:
        return read_month_end(workspace, file, columns)
    with pinned(workspace.inbox / file.name, file.sha256) as path:
        return read_extract(path, file.as_of, columns, workspace.settings)


def _seal(folder: Path) -> str:
    """Changes when any of the folder's files is lost or written to."""
    files = {path.name: path.stat() for path in sorted(folder.iterdir()) if path.name != SEAL}
    return fingerprint({name: (status.st_size, status.st_mtime_ns) for name, status in files.items()})


def _is_sealed(folder: Path) -> bool:
    return (folder / SEAL).is_file() and (folder / SEAL).read_bytes() == _seal(folder).encode()


def _key_range(keys: pd.Series) -> tuple[bytes, bytes]:
    """Padded, so that keys which are numbers keep their order."""
    ends = pc.min_max(pc.ascii_lpad(comparable(keys), 20, "0"))
    return (ends["min"].as_py() or "").encode(), (ends["max"].as_py() or "").encode()


def _overlaps(part: Path, low: bytes, high: bytes) -> bool:
    held = pq.read_schema(part).metadata
    return bool(held[b"low"] <= high and low <= held[b"high"])
