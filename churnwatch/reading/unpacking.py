"""Open a file by what it holds, whatever its name says, and unpack it within the limits."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from churnwatch.errors import Refused
from churnwatch.files import TABLE_SUFFIXES
from churnwatch.reading import limits
from churnwatch.reading.blocks import as_unicode
from churnwatch.reading.delimited import read_delimited
from churnwatch.reading.header import Wanted
from churnwatch.reading.parquet import read_parquet
from churnwatch.reading.raw import Raw, incomplete
from churnwatch.reading.workbook import read_workbook
from churnwatch.settings.input import InputSettings

_ZIP, _GZIP, _PARQUET, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0"
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!", b"\xfd7zX", b"BZh9", b"\x28\xb5\x2f\xfd")


def read_raw(path: Path, settings: InputSettings, wanted: Wanted) -> Raw:
    [raw] = stream_raw(path, settings, wanted, batch_rows=None)
    return raw


def stream_raw(path: Path, settings: InputSettings, wanted: Wanted, batch_rows: int | None) -> Iterator[Raw]:
    """Yield the file in batches of about `batch_rows` rows. If that is None, or for a workbook, in one."""
    with unpacked(path, measure=not wanted.header_only, limit_size=not batch_rows) as (stream, size):
        magic = _magic(stream)
        if magic == _PARQUET:
            yield from read_parquet(stream, wanted, batch_rows)
        elif is_workbook(stream):
            yield read_workbook(stream, size, settings, wanted)
        elif magic in _OTHER_ARCHIVES or magic.startswith((_ZIP, _GZIP)):
            raise Refused("it is packed twice, or not as zip or gzip. Unpack it first.")
        else:
            searched = min(size, limits.LINE_CHARACTERS if wanted.header_only else limits.ENCODING_BYTES)
            try:
                text = as_unicode(stream, searched, settings.encoding or "cp1252")
                yield from read_delimited(text, wanted, batch_rows)
            except UnicodeError:
                raise Refused(
                    "it is not text in the expected encoding. Save it as UTF-8 CSV, Excel or Parquet, or "
                    "name its encoding in input.encoding (such as cp1250 or utf_16_le)."
                ) from None


@contextmanager
def unpacked(path: Path, *, measure: bool = True, limit_size: bool = True) -> Iterator[tuple[IO[bytes], int]]:
    """The file's content, and its size."""
    size = path.stat().st_size
    if limit_size:
        limits.check_size(size)
    try:
        with path.open("rb") as file:
            if _magic(file).startswith(_GZIP):
                stream = cast(IO[bytes], gzip.GzipFile(fileobj=file))
                # A gzip file doesn't state its size, so it is run through once before any of it is kept.
                while stream.read(2**24) and measure:
                    limits.check_unpacked(stream.tell(), size)
                yield stream, stream.tell()
            elif _magic(file) == _ZIP and not is_workbook(file):
                yield _open_member(zipfile.ZipFile(file), size)
            else:
                yield file, size
    except EOFError, NotImplementedError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error:
        raise incomplete("the archive is cut off or damaged") from None


def is_workbook(stream: IO[bytes]) -> bool:
    if _magic(stream) != _ZIP:
        return _magic(stream) == _OLD_EXCEL
    return not {"[Content_Types].xml", "content.xml"}.isdisjoint(zipfile.ZipFile(stream).namelist())


def is_text_file(stream: IO[bytes]) -> bool:
    return not is_workbook(stream) and _magic(stream) != _PARQUET


def _magic(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    magic = stream.read(4)
    stream.seek(0)
    if len(magic) < 4 and any(start.startswith(magic) for start in (_ZIP, _GZIP, _PARQUET, _OLD_EXCEL)):
        raise incomplete("it ends after its first bytes" if magic else "it is empty")
    return magic


def _open_member(archive: zipfile.ZipFile, size: int) -> tuple[IO[bytes], int]:
    files = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith((".", "~$"))
    ]
    tables = [member for member in files if member.filename.lower().endswith(TABLE_SUFFIXES)] or files
    if len(tables) > 1:
        tables = [member for member in tables if not re.search(r"(?i)readme|licen[cs]e", member.filename)]
    if len(tables) != 1:
        raise Refused(f"the archive holds {len(tables)} tables. Pack each table in an archive of its own.")
    limits.check_unpacked(tables[0].file_size, size)
    try:
        return archive.open(tables[0]), tables[0].file_size
    except RuntimeError, NotImplementedError:
        raise Refused("the archive has a password, or an unusual compression. Unpack it first.") from None
