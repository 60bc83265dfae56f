"""Holding rows to a model's contract."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from churnwatch.settings.params import Settings
from churnwatch.settings.validation import ValidationSettings
from churnwatch.sources.extracts import sample_rows, with_spellings
from monitoring.findings import Inspection
from monitoring.validation.contract import Contract, rules_for
from monitoring.validation.evidence import Tally
from monitoring.validation.faults import find_faults
from monitoring.validation.suite import NOT_NULL, run_expectations, value_expectations


@dataclass(frozen=True)
class Validator:
    """Rows are sound when they pass one of the contracts. Otherwise the last one gives the faults."""

    contracts: list[Contract]
    rules: ValidationSettings

    @classmethod
    def of(cls, contracts: list[Contract], settings: Settings) -> Self:
        return cls(contracts, rules_for(contracts[0], settings))

    def validate(self, rows: pd.DataFrame) -> Inspection:
        return self.judge(sample_rows(rows), [self.count(rows)])

    def count(self, partition: pd.DataFrame) -> list[Tally]:
        """For each contract. Partitions can be counted on any thread or machine."""
        return [
            count_violations(with_spellings(partition, contract.known_categories()), contract, self.rules)
            for contract in self.contracts
        ]

    def judge(self, sample: pd.DataFrame, partitions: Sequence[list[Tally]]) -> Inspection:
        for contract, *counts in zip(self.contracts, *partitions, strict=True):
            respelled = with_spellings(sample, contract.known_categories())
            validation = find_faults(sum(counts, Tally()), respelled, contract, self.rules)
            if not validation.faults:
                break
        return validation


def count_violations(partition: pd.DataFrame, contract: Contract, settings: ValidationSettings) -> Tally:
    """Runs each column's last expectation: one about limits counts the empty cells too."""
    last = {each["kwargs"]["column"]: each for each in value_expectations(contract, settings)}
    # Plain names, because Great Expectations gives some spellings a meaning of their own.
    plain = {
        column: f"c{place}" for place, column in enumerate(last) if column in partition and len(partition)
    }
    for column, name in plain.items():
        last[column]["kwargs"] |= {"column": name, "catch_exceptions": False}
    results = run_expectations(partition[list(plain)].rename(columns=plain), [last[c] for c in plain])
    nulls, outside = Counter[str](), Counter[str]()
    for column, result in zip(plain, results, strict=True):
        if last[column]["type"] == NOT_NULL:
            nulls[column] = result.result["unexpected_count"]
        else:
            nulls[column], outside[column] = result.result["missing_count"], result.result["unexpected_count"]
    missing = [column for column in contract.columns if column not in partition]
    return Tally(rows=len(partition), missing=missing, nulls=+nulls, outside=+outside)
