import pytest


@pytest.mark.parametrize(
    ("one", "other"), [("Age", "Tenure"), ("Balance", "Score"), ("HasCard", "IsActive"), ("Country", "Job")]
)
def test_swapped_columns_are_named_together(faults, extract, one, other):
    assert faults(extract.rename(columns={one: other, other: one})) == {one: "swapped", other: "swapped"}


def test_the_order_of_columns_and_extra_ones_do_not_matter(faults, extract):
    assert faults(extract.iloc[:, ::-1].assign(Extra=1)) == {}
