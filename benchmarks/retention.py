"""What the call list earns, and whether its results can be believed. See docs/measurements.md."""

import argparse
import os
import resource
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from benchmarks.retention_trials import (
    ANY_MONTH,
    BOOSTING,
    coverage_trial,
    feedback_trial,
    net_values,
    smote_forest,
    value_trial,
)
from churnwatch.keys import hash_keys
from churnwatch.retention.effect import rate_effect
from churnwatch.retention.plan import plan_calls
from churnwatch.retention.value import customer_values, expected_gains
from churnwatch.settings.retention import RetentionSettings
from churnwatch.simulation import Bank
from churnwatch.simulation.customers import keys_of
from churnwatch.training import Rows, train_model

DEFAULTS = RetentionSettings()


def value(arguments):
    summaries = {}
    for customers in (10_000, 20_000):
        table = pd.DataFrame(value_trial(arguments.seed + n, customers) for n in range(10))
        for peer in ("SMOTE forest", "highest probabilities"):
            table[f"call list / {peer}"] = table["call list"] / table[peer]
        summaries[customers] = table.agg(["mean", "min", "max"]).T
    return pd.concat(summaries)


def retail(arguments):
    table = pd.read_csv(arguments.data / "Churn_Modelling.csv", dtype={"Geography": "category"})
    keys, left = table["CustomerId"].astype("str"), table["Exited"].to_numpy()
    features = table.drop(columns=["RowNumber", "CustomerId", "Surname", "Gender", "Exited"])
    features = features.astype(dict.fromkeys(features.select_dtypes("number"), float))
    rows = Rows(features, left, hash_keys(keys), np.ones(len(left)))
    ours, forest = np.zeros((2, len(left)))
    for fitted, unseen in StratifiedKFold(5, shuffle=True, random_state=arguments.seed).split(features, left):
        ours[unseen] = train_model(rows.take(fitted), BOOSTING)[0].predict(features.iloc[unseen])
        forest[unseen] = smote_forest(rows.take(fitted), features.iloc[unseen], arguments.seed)
    values = customer_values(table, "Balance", DEFAULTS)
    gains = expected_gains(left, values, DEFAULTS)
    return pd.Series(net_values(keys, gains, values, ours, forest, DEFAULTS.calls))


def hillstrom(arguments):
    table = pd.read_csv(arguments.data / "hillstrom.csv").query("segment != 'Womens E-Mail'")
    return pd.Series(rate_effect(table["visit"], table["segment"] == "Mens E-Mail").scaled(100).model_dump())


def coverage(arguments):
    banks = (Bank(4000, arguments.seed + n) for n in range(100))
    trials = (coverage_trial(bank, f"{n}/{repeat}") for n, bank in enumerate(banks) for repeat in range(10))
    return pd.DataFrame(trials).agg(["mean", "sem"]).T


def feedback(arguments):
    trials = {
        (save_rate, n): pd.DataFrame(feedback_trial(arguments.seed + n, save_rate)).T
        for save_rate in (0.3, 0.8)
        for n in range(5)
    }
    return pd.concat(trials, names=["save rate", "trial", "model"]).groupby(["save rate", "model"]).mean()


def speed(arguments):
    rng, size = np.random.default_rng(arguments.seed), 10_000_000
    keys, risks, values = keys_of(np.arange(size)), rng.beta(1, 10, size), rng.lognormal(7, 1, size)
    start = time.process_time()
    plan_calls(keys, risks, values, DEFAULTS, do_not_contact=keys[::100], closed=keys[1::200], **ANY_MONTH)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return pd.Series({"CPU seconds": seconds, "peak GB of the process": peak / 2**20})


PARTS = {part.__name__: part for part in (speed, value, retail, hillstrom, coverage, feedback)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--data", type=Path, default=os.environ.get("CHURNWATCH_TEST_DATA"))
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    for name in arguments.only:
        if name in ("retail", "hillstrom") and not arguments.data:
            print(f"\n{name}: skipped; give --data, the folder of public datasets")
        else:
            print(f"\n{name}\n{PARTS[name](arguments).round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
