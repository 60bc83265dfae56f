from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from churnwatch.settings.validation import ValidationSettings
from monitoring.validation import Tally, learn_contract
from monitoring.validation.validator import count_violations

SETTINGS = ValidationSettings()


def test_every_row_is_counted_and_nothing_is_printed(contract, extract, capfd):
    extract.loc[:2, "Age"] = [500, -3, np.inf]
    extract["Country"] = extract.Country.cat.add_categories("Italy")
    extract.loc[997:, "Country"] = ["Italy", "Italy", None]
    tally = count_violations(extract.drop(columns="Job").assign(HasCard=np.nan), contract, SETTINGS)
    assert (tally.rows, tally.missing) == (1000, ["Job"])
    assert (tally.outside["Age"], tally.outside["Country"]) == (3, 2)
    assert tally.nulls == {"Score": extract.Score.isna().sum(), "Country": 1, "HasCard": 1000}
    assert capfd.readouterr() == ("", "")


def test_partitions_counted_in_threads_add_up_to_the_whole(contract, extract):
    extract.loc[::7, "Age"] = 900
    partitions = [extract[start:end] for start, end in [(0, 0), (0, 1), (1, 300), (300, 450), (450, 1000)]]
    with ThreadPoolExecutor(5) as pool:
        sent = pool.map(lambda part: count_violations(part, contract, SETTINGS).model_dump_json(), partitions)
    assert sum(map(Tally.model_validate_json, sent), Tally()) == count_violations(extract, contract, SETTINGS)


def test_odd_names_and_a_repeated_index_are_only_data():
    frame = pd.DataFrame({"a": [1.0, 2], "A": [5.0, 6], '"a"': [8.0, 9], "$b": pd.Categorical(["$x", "{y}"])})
    contract = learn_contract(frame, ["a", "A", '"a"'], ["$b"])
    assert count_violations(frame.assign(A=1.0).set_axis([0, 0]), contract, SETTINGS).outside == {"A": 2}
