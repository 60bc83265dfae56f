import pandas as pd
import pytest

from churnwatch.reading import fold, respell


def test_headers_match_across_case_spacing_and_punctuation():
    assert {fold(name) for name in ("Credit Score", "credit_score", " CREDIT-SCORE", "Credit.Score")} == {
        "creditscore"
    }
    assert fold("信用") != fold("残高")
    assert fold("%") != fold("#")


@pytest.mark.parametrize(
    ("found", "known", "expected"),
    [
        (["new  york", "NEW_YORK", "Paris"], ["New York"], ["New York", "New York", "Paris"]),
        (["> 50", "<50"], ["<50", ">50"], [">50", "<50"]),
        (["a+", "A-"], ["A+"], ["A+", "A-"]),
        (["TRUE", "n", "1.0"], ["Yes", "No", "No phone"], ["Yes", "No", "Yes"]),
        (["Yes", "false"], ["0", "1"], ["1", "0"]),
        (["No", "0"], ["F", "M"], ["No", "0"]),
        (["a", "A"], ["a", "A"], ["a", "A"]),
    ],
)
def test_respelling(found, known, expected):
    assert respell(pd.Series(found, dtype="category"), known).tolist() == expected


def test_respelling_keeps_gaps_and_the_index():
    result = respell(pd.Series(["x", None], index=[7, 3]), ["X"])
    assert result[7] == "X"
    assert pd.isna(result[3])
    assert result.dtype == "category"
