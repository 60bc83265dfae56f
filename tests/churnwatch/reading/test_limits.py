import gzip
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.reading import limits, read_table
from churnwatch.settings.input import InputSettings

# The caps are set after the imports: 300 MB more memory, and 10 s more of the processor.
CAPPED = """
import resource, sys, time
from pathlib import Path
from churnwatch.errors import Refused
from churnwatch.reading import parquet, read_table, workbook
from churnwatch.settings.input import InputSettings

used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + 300 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 10,) * 2)
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        read_table(path, InputSettings())
    except Refused as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_files_past_the_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    rows = b"1,2\n" * 2**20
    (tmp_path / "endless.gz").write_bytes(gzip.compress(rows) * 500)
    with zipfile.ZipFile(tmp_path / "endless.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", rows * 30)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    (tmp_path / "one line.csv").write_bytes(b"x" * 5_000_000)
    wide = pd.DataFrame([range(limits.COLUMNS + 1)]).add_prefix("c")
    wide.to_csv(tmp_path / "wide.csv", index=False)
    wide.to_parquet(tmp_path / "wide.parquet")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = "x"
    book.save(tmp_path / "far corner.xlsx")

    result = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, check=True
    )

    refusals = dict(line.split(": ", 1) for line in result.stdout.splitlines())
    assert set(refusals) == {path.name for path in tmp_path.iterdir()}
    assert all("limit" in refusal for refusal in refusals.values())


def test_read_table_parquet_over_the_cell_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PARQUET_CELLS", 19)
    pd.DataFrame({"a": range(10), "b": 1}).to_parquet(tmp_path / "cells.parquet", index=False)
    with pytest.raises(Refused, match="limit of 19 cells"):
        read_table(tmp_path / "cells.parquet", InputSettings())
