import pytest

from churnwatch.reading import read_table
from churnwatch.settings.input import InputSettings


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it. Other keywords are input settings."""

    def read(content, kinds=None, *, name="extract.csv", others=False, **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, InputSettings(**settings), kinds, others=others)

    return read


@pytest.fixture
def column(read):
    """Read cells as one kind, beside a row counter. Missing values come back as None."""

    def column(cells, kind, **settings):
        text = "row\tx\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells))
        values = read(text, {"x": kind}, **settings).frame["x"]
        return values.astype(object).where(values.notna(), None).tolist()

    return column


@pytest.fixture
def kinds():
    return {"id": "key", "country": "category", "balance": "number", "age": "number"}


@pytest.fixture
def clean():
    return "id,country,balance,age\n101,France,10.5,30\n102,España,0,41\n103,France,2500.25,52\n"
