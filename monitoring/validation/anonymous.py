"""A contract that is fit for the ledger: it holds no value that few customers share."""

from math import ceil

import numpy as np

from monitoring.findings import NAMEABLE, rounded
from monitoring.validation.contract import Contract
from monitoring.validation.profiles import Categories, Numbers


def without_rare_values(contract: Contract) -> Contract:
    numbers = {column: _numbers(shape) for column, shape in contract.numbers.items()}
    categories = {column: _categories(shape) for column, shape in contract.categories.items()}
    return contract.model_copy(update={"numbers": numbers, "categories": categories})


def _categories(shape: Categories) -> Categories:
    """The rare labels count as the column's usual share of new ones."""
    shares = _common(shape)
    return shape.model_copy(update={"shares": shares, "novelty": max(1 - sum(shares.values()), 0)})


def _numbers(shape: Numbers) -> Numbers:
    shares = _common(shape)
    common = [abs(float(value)) for value in shares]
    blurred = {
        "percentiles": _blurred(shape.percentiles, shape.present, common),
        "sizes": _blurred(shape.sizes, shape.sized, common),
        "stand_in": shape.stand_in if shape.stand_in in common else None,
    }
    return shape.model_copy(update={"shares": shares, **blurred})


def _common(shape: Numbers | Categories) -> dict[str, float]:
    return {value: share for value, share in shape.shares.items() if round(share * shape.present) >= NAMEABLE}


def _blurred(percentiles: list[float], rows: int, common: list[float]) -> list[float]:
    """A percentile is some customer's value, and the two ends are the most telling."""
    if not percentiles:
        return []
    end = min(ceil(100 * NAMEABLE / rows), 50)
    values = np.clip(percentiles, percentiles[end], percentiles[-1 - end])
    return sorted(np.where(np.isin(np.abs(values), common), values, rounded(values.tolist())).tolist())
