import io
from datetime import UTC, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from churnwatch.errors import Refused


def save(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def test_stored_types_give_what_the_text_would(read):
    late = pa.array([datetime(2026, 4, 1, 1, tzinfo=UTC)], pa.timestamp("ns", "America/New_York"))
    content = save(
        long=[12345678901234567],
        amount=[Decimal("1.234")],
        small=pa.array([0.1], pa.float32()),
        flag=[True],
        when=late,
        country=pa.array(["France"]).dictionary_encode(),
    )
    expected = ["12345678901234567", 1.234, 0.1, 1, pd.Timestamp("2026-03-31"), "France"]
    assert read(content).frame.iloc[0].tolist() == expected


def test_nested_columns_matter_only_when_loaded(read):
    content = save(id=[1], tags=[["a"]])
    assert len(read(content, {"id": "key"}).frame) == 1
    with pytest.raises(Refused, match="column 'tags' holds lists"):
        read(content)
