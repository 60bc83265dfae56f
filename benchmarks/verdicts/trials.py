"""Cut batches from a file, change them, and ask Churnwatch for its verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd

from benchmarks.verdicts.banks import Population
from benchmarks.verdicts.drifts import DRIFTS, drifted
from benchmarks.verdicts.faults import FAULTS
from churnwatch.settings.drift import DriftSettings
from churnwatch.settings.validation import ValidationSettings
from churnwatch.sources.extracts import sample_rows
from churnwatch.store.records import Finding
from monitoring.drift import DriftTest
from monitoring.validation import Validator, learn_contract

REFERENCE_SHARE = 0.4
REFERENCE_ROWS = 20_000  # at most
KINDS = {"stable": ["healthy"], "broken": list(FAULTS), "drift": list(DRIFTS)}


@dataclass(frozen=True)
class VerdictTrial:
    kind: str
    reference: pd.DataFrame
    batch: pd.DataFrame
    columns: list[str]  # those at fault


def trials(bank: Population, truth: str, rows: int, rng: np.random.Generator) -> Iterator[VerdictTrial]:
    """Endless, taking the kinds in turn. Each has a new reference, which shares no row with its batch."""
    cut = min(int(REFERENCE_SHARE * len(bank.customers)), REFERENCE_ROWS)
    for kind in cycle(map(str, rng.permutation(KINDS[truth]))):
        order = rng.permutation(len(bank.customers))
        reference, rest = (
            bank.customers.iloc[order[:cut]],
            bank.customers.iloc[order[cut:][: max(rows, 20_000)]],
        )
        if truth == "stable":
            yield VerdictTrial(kind, reference, rest[:rows], [])
        elif truth == "broken" and (fault := FAULTS[kind](rest[:rows], rng)):
            yield VerdictTrial(kind, reference, *fault)
        elif truth == "drift" and (changed := drifted(kind, rest, bank, rng)) is not None:
            yield VerdictTrial(kind, reference, changed[:rows], [])


def judge(trial: VerdictTrial, bank: Population) -> tuple[str, list[Finding]]:
    contract = learn_contract(trial.reference, bank.numbers, bank.categories, bank.calendar, bank.tenure)
    if faults := Validator([contract], ValidationSettings()).validate(trial.batch).faults:
        return "broken", faults
    sample = sample_rows(trial.batch[bank.customers.columns])
    risks = bank.predict(trial.reference), bank.predict(sample)
    drift = DriftTest(contract, bank.importance, DriftSettings()).run(trial.reference, sample, risks).drift
    return drift.verdict, drift.findings
