import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from churnwatch.errors import Refused
from churnwatch.settings.validation import ValidationSettings
from monitoring.validation import Contract, Validator, learn_contract

ADULTS = {"Age": {"min": 18}}


def test_a_contract_survives_json(contract):
    assert Contract.model_validate_json(contract.model_dump_json()) == contract


def test_the_order_of_categories_does_not_change_the_bytes(extract):
    reordered = extract.assign(Job=extract.Job.cat.reorder_categories(["nurse", "cook", "clerk", "Unknown"]))
    one, other = (learn_contract(frame, ["Age"], ["Job"]).model_dump_json() for frame in (extract, reordered))
    assert one == other


def test_known_categories_are_those_that_occur(extract):
    contract = learn_contract(extract[extract.Country != "Spain"], [], ["Country"])
    assert contract.known_categories() == {"Country": ["France", "Germany"]}


numbers = st.sampled_from([0, -1, 1, 9999, np.nan, np.inf]) | st.floats(-1e12, 1e12, allow_subnormal=False)
labels = st.none() | st.sampled_from(["a", "b", "unknown", "$x"])


@given(st.lists(st.tuples(numbers, numbers, labels, st.integers(1, 80)), min_size=1, max_size=30))
def test_a_contract_never_fails_its_own_file(rows):
    frame = pd.DataFrame([row[:3] for row in rows for _ in range(row[3])], columns=["x", "when", "label"])
    frame = frame.astype({"x": float, "when": float, "label": "category"})
    contract = learn_contract(frame, ["x", "when"], ["label"], calendar=["when"])
    assert (
        Validator([Contract.model_validate_json(contract.model_dump_json())], ValidationSettings())
        .validate(frame)
        .faults
        == []
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"Agee": {"max": 120}}, r"overrides\.Agee names a column that the model doesn't use.*Age"),
        ({"Age": {"allowed": ["old"]}}, "Age holds numbers"),
        ({"Country": {"min": 0}}, "Country holds categories"),
    ],
)
def test_an_override_that_cannot_apply_is_refused(faults, extract, overrides, message):
    with pytest.raises(Refused, match=message):
        faults(extract, overrides=overrides)


def test_the_import_is_light():
    slow = "{'evidently', 'sklearn', 'great_expectations'}"
    code = f"import sys, monitoring.validation; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("column", "value", "share", "strict", "lenient"),
    [
        ("Age", np.nan, 0.1, {"max_null_rise": 0.02}, {}),
        ("Age", np.nan, 0.3, {}, {"max_null_rise": 0.4}),
        ("Job", "pilot", 0.1, {"max_unseen_share": 0.02}, {}),
        ("Job", "pilot", 0.3, {}, {"max_unseen_share": 0.4}),
        ("Age", 17, 0.03, {"overrides": ADULTS}, {"overrides": ADULTS, "max_violation_share": 0.05}),
    ],
)
def test_validation_threshold_setting_decides_verdict(faults, extract, column, value, share, strict, lenient):
    extract["Job"] = extract["Job"].cat.add_categories("pilot")
    extract.loc[extract.index < share * len(extract), column] = value
    assert (list(faults(extract, **strict)), faults(extract, **lenient)) == ([column], {})
