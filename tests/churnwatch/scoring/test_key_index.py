import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from churnwatch.scoring.key_index import KeyIndex

keys = st.text("01aÉ😀\uff21", min_size=1, max_size=3)


@given(st.lists(keys, unique_by=lambda key: key.lstrip("0")), st.lists(keys, max_size=20))
def test_it_finds_the_same_before_and_after_it_is_sorted(known, asked):
    index, wanted = (
        KeyIndex(pd.Series(known, dtype="str")),
        pd.Series([*asked, *known[:1], None], dtype="str"),
    )
    bare = set(wanted.dropna().str.lstrip("0"))
    expected = [place for place, key in enumerate(known) if key.lstrip("0") in bare]
    assert index.places(wanted) == index.places(wanted) == expected
    index.order.result()
    assert index.places(wanted) == expected
