"""Parquet files and DataFrames, whose columns come with types of their own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from churnwatch.errors import Refused
from churnwatch.reading import limits
from churnwatch.reading.header import Wanted
from churnwatch.reading.raw import Raw, incomplete
from churnwatch.reading.text import is_text

_BATCH = 500_000


def read_parquet(stream: IO[bytes], wanted: Wanted, batch_rows: int | None) -> Iterator[Raw]:
    """Yield the table in batches of about `batch_rows` rows, or whole if that is None."""
    try:
        file = pq.ParquetFile(stream, pre_buffer=False, coerce_int96_timestamp_unit="us")
        header = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        raw = open_typed(header, wanted)
        if not batch_rows:
            _check_limits(file.metadata)
        loaded = {place: name for place, name in enumerate(header) if place in raw.cells}
        if not wanted.header_only:
            batch_size = min(batch_rows or _BATCH, _BATCH)
            for batch in file.iter_batches(batch_size, columns=list(loaded.values()), use_threads=False):
                yield from raw.flush_batch(batch_rows)
                add_typed(raw, {place: batch[name] for place, name in loaded.items()}, wanted)
    except pa.ArrowInvalid, OSError:
        raise incomplete("its Parquet data can't be read") from None
    yield raw


def open_typed(header: list[str], wanted: Wanted) -> Raw:
    if len(set(header)) < len(header):
        raise Refused(f"it has two columns named '{max(header, key=header.count)}'. Rename or remove one.")
    return replace(wanted.select(header or [""]), by_program=True)


def add_typed(raw: Raw, pieces: dict[int, pa.Array], wanted: Wanted) -> None:
    for place, piece in pieces.items():
        kind = wanted.kinds.get(raw.names[place])
        piece = _simplify(piece, raw.header[place], is_key=kind == "key")
        raw.cells[place].append(piece.dictionary_encode() if kind == "category" and is_text(piece) else piece)


def _check_limits(metadata: pq.FileMetaData) -> None:
    if metadata.num_rows * metadata.num_columns > limits.PARQUET_CELLS:
        raise Refused(f"it has more than the limit of {limits.PARQUET_CELLS:,} cells. Export fewer columns.")
    unpacked = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    limits.check_unpacked(unpacked, packed=unpacked)


def _simplify(piece: pa.Array, name: str, *, is_key: bool) -> pa.Array:
    """The piece as text, or in a type that holds numbers, truths or days."""
    if pa.types.is_dictionary(piece.type):
        piece = piece.dictionary_decode()
    stored = piece.type
    if pa.types.is_timestamp(stored):
        return (pc.local_timestamp(piece) if stored.tz else piece).cast(pa.date32())
    if pa.types.is_decimal(stored):
        text = piece.cast(pa.string())
        if is_key or not stored.scale:
            return pc.replace_substring_regex(text, r"\.0+$", "")
        return text.cast(pa.float64())
    if stored in (pa.float16(), pa.float32()) and not is_key:
        return piece.cast(pa.float32()).cast(pa.string()).cast(pa.float64())  # 0.1, not 0.10000000149
    if pa.types.is_primitive(stored) and not (pa.types.is_time(stored) or pa.types.is_duration(stored)):
        return piece
    if stored == pa.uuid():
        return pa.array([value and str(value) for value in piece.to_pylist()], pa.string())
    try:
        return piece.cast(pa.string())
    except pa.ArrowException:
        raise Refused(
            f"column '{name}' holds lists, records or bytes. Leave it out, or export it as text."
        ) from None
