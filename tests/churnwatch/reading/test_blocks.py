import pytest
from pandas.testing import assert_frame_equal

from churnwatch.errors import Refused
from churnwatch.reading import Incomplete


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, clean, kinds, encoding, end):
    assert_frame_equal(read(clean.replace("\n", end).encode(encoding), kinds).frame, read(clean, kinds).frame)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("word", ["é", "€", "ÀÉÎ±§"])
@pytest.mark.parametrize(("plain", "accented"), [(0, 1), (0, 200_000), (200_000, 1)])
def test_accents_are_read_however_dense_or_late(read, encoding, word, plain, accented):
    text = "id,x\n" + "1,abcde\n" * plain + f"2,{word}\n" * accented
    assert read(text.encode(encoding), {"x": "text"}).frame["x"].iloc[-1] == word


@pytest.mark.parametrize(("encoding", "word"), [("cp1250", "Šťastná"), ("utf_16_le", "Paris")])
def test_other_encodings_are_named_in_the_settings(read, encoding, word):
    content = f"id,x\n1,{word}\n".encode(encoding)
    with pytest.raises(Refused, match=r"input\.encoding"):
        read(content)
    assert read(content, encoding=encoding).frame["x"].tolist() == [word]


def test_a_copy_that_has_only_reserved_its_space_is_incomplete(read, clean):
    with pytest.raises(Incomplete):
        read(clean + "\0" * 5_000)
