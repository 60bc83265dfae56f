import pytest

from churnwatch.files import atomically, write_text


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_text(tmp_path / "file", "old")
    with pytest.raises(OSError, match="full"), atomically(tmp_path / "file") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
