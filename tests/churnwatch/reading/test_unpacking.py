import gzip
import io
import zipfile

import pytest
from pandas.testing import assert_frame_equal

from churnwatch.errors import Refused
from churnwatch.reading import Incomplete


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture(params=["gz", "zip", "xlsx", "parquet", "zipped xlsx", "gzipped parquet"])
def packed(request, read, clean, kinds):
    frame, book = read(clean, kinds).frame, io.BytesIO()
    frame.to_excel(book, index=False)
    return {
        "gz": gzip.compress(clean.encode()),
        "zip": zipped({"out/a.csv": clean, "__MACOSX/out/._a.csv": "x", "README.txt": "hello"}),
        "xlsx": book.getvalue(),
        "parquet": frame.to_parquet(),
        "zipped xlsx": zipped({"a.xlsx": book.getvalue()}),
        "gzipped parquet": gzip.compress(frame.to_parquet()),
    }[request.param]


def test_a_file_is_read_by_its_content_whatever_its_name(read, clean, kinds, packed):
    assert_frame_equal(read(packed, kinds, name="a.txt").frame, read(clean, kinds).frame)


def test_a_truncated_file_is_incomplete(read, kinds, packed):
    for length in (0, 1, 3, 4, 20, len(packed) // 2, len(packed) - 1):
        with pytest.raises(Incomplete):
            read(packed[:length], kinds)


def test_an_archive_of_two_tables_is_refused(read, clean):
    with pytest.raises(Refused, match="holds 2 tables"):
        read(zipped({"a.csv": clean, "b.csv": clean}))
