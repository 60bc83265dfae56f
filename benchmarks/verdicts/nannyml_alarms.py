"""Run in NannyML's environment: print its alarms for each saved pair of reference and batch."""

import json
import os
import sys
import warnings
from pathlib import Path

os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"
warnings.simplefilter("ignore")

import nannyml  # noqa: E402
import pandas as pd  # noqa: E402
from nannyml.exceptions import NannyMLException  # noqa: E402


def alarms(kind, columns, reference, batch):
    # Its thresholds come from the spread over reference chunks, of which it asks for at least six.
    # A short last chunk would widen that spread many times over.
    chunker = nannyml.SizeBasedChunker(min(len(batch), len(reference) // 6), incomplete="drop")
    calculator = kind(column_names=columns, chunker=chunker).fit(reference.copy())
    calculator.chunker = nannyml.CountBasedChunker(1)
    table = calculator.calculate(batch.copy()).filter(period="analysis").to_df()
    return bool(table[[column for column in table if column[-1] == "alert"]].any(axis=None))


def judge(reference, batch):
    columns, labels = list(reference), list(reference.select_dtypes(object))
    names = "NannyML, column drift", "NannyML, plus nulls, labels, PCA"
    try:
        drift = alarms(nannyml.UnivariateDriftCalculator, columns, reference, batch)
        anything = (
            drift
            or alarms(nannyml.MissingValuesCalculator, columns, reference, batch)
            or alarms(nannyml.UnseenValuesCalculator, labels, reference, batch)
            or alarms(nannyml.DataReconstructionDriftCalculator, columns, reference, batch)
        )
    except NannyMLException:
        return dict.fromkeys(names)
    return dict(zip(names, (drift, anything), strict=True))


if __name__ == "__main__":
    folder, pairs = Path(sys.argv[1]), int(sys.argv[2])
    answers = [
        judge(*(pd.read_parquet(folder / f"{number}-{side}.parquet") for side in ("reference", "batch")))
        for number in range(pairs)
    ]
    print(json.dumps(answers))
