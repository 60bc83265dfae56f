"""A contract as a Great Expectations suite, and running expectations on a table."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from churnwatch.settings.params import Settings
from churnwatch.settings.validation import Override, ValidationSettings
from monitoring.validation.contract import Contract, checked_columns, rules_for
from monitoring.validation.profiles import Categories, Numbers
from monitoring.validation.units import STRAY_SHARE

if TYPE_CHECKING:
    from great_expectations.core import ExpectationValidationResult
    from great_expectations.data_context import EphemeralDataContext

Expectation = dict[str, Any]  # as a suite file holds it

NOT_NULL = "expect_column_values_to_not_be_null"
MARGIN = 0.25  # of the range seen in training, so that a new record high isn't worth a note


def write_contract(contract: Contract, settings: Settings, folder: Path) -> None:
    from great_expectations import ExpectationSuite

    present = [_expect("expect_column_to_exist", column) for column in contract.columns]
    suite = ExpectationSuite(
        "contract", present + value_expectations(contract, rules_for(contract, settings))
    )
    text = json.dumps(suite.to_json_dict(), indent=1, ensure_ascii=False)
    (folder / "expectations.json").write_text(text, encoding="utf-8")
    (folder / "contract.json").write_text(contract.model_dump_json(), encoding="utf-8")


def value_expectations(contract: Contract, rules: ValidationSettings) -> list[Expectation]:
    expectations = []
    for column, override in checked_columns(contract, rules).items():
        shape, nulls = contract.columns[column], override.max_null_share
        nulls = shape.null_share + rules.max_null_rise if nulls is None else nulls
        expectations.append(_expect(NOT_NULL, column, mostly=_all_but(nulls)))
        if override.has_limits or column not in contract.calendar:
            expectations.append(_within_limits(column, shape, override, rules))
    return expectations


def run_expectations(
    rows: pd.DataFrame, expectations: list[Expectation]
) -> list[ExpectationValidationResult]:
    """In the order given, and with no failing values in the results.

    Each call has an engine of its own: the one behind a data context's batches is shared between threads.
    """
    context = _quiet_context()
    from great_expectations.core.batch import Batch
    from great_expectations.execution_engine import PandasExecutionEngine
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
    from great_expectations.validator.validator import Validator

    batch = Batch(data=rows.reset_index(drop=True))
    results = Validator(PandasExecutionEngine(), data_context=context, batches=[batch]).graph_validate(
        [
            ExpectationConfiguration(each["type"], each["kwargs"], meta={"place": place})
            for place, each in enumerate(expectations)
        ],
        {"result_format": {"result_format": "BASIC", "partial_unexpected_count": 0}},
    )
    return sorted(results, key=lambda result: result.expectation_config.meta["place"])


@cache
def _quiet_context() -> EphemeralDataContext:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    return gx.data_context.EphemeralDataContext(config)


def _within_limits(
    column: str, shape: Numbers | Categories, override: Override, rules: ValidationSettings
) -> Expectation:
    if isinstance(shape, Categories):
        kind, strays = "expect_column_values_to_be_in_set", shape.novelty + rules.max_unseen_share
        limits: dict[str, object] = {"value_set": list(override.allowed or shape.shares)}
    else:
        kind, strays = "expect_column_values_to_be_between", STRAY_SHARE
        low, high = (override.min, override.max) if override.has_limits else _usual_range(shape)
        limits = {"min_value": low, "max_value": high}
    mostly = _all_but(rules.max_violation_share if override.has_limits else strays)
    return _expect(kind, column, mostly=mostly, **limits)


def _usual_range(shape: Numbers) -> tuple[float, float]:
    low, high = (shape.percentiles[0], shape.percentiles[-1]) if shape.present else (0, 0)
    margin = MARGIN * (high - low)
    return (max(low - margin, 0) if low >= 0 else low - margin), high + margin


def _expect(kind: str, column: str, **arguments: object) -> Expectation:
    return {"type": kind, "kwargs": {"column": column, **arguments}}


def _all_but(share: float) -> float:
    return max(round(1 - share, 3), 0)
