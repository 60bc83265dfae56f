"""Ratios of two of a customer's numbers."""

from collections.abc import Mapping

import pandas as pd


def ratios(frame: pd.DataFrame, pairs: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    """A ratio to zero is missing.

    >>> frame = pd.DataFrame({"balance": [10.0, 5.0], "income": [4.0, 0.0]})
    >>> ratios(frame, {"cushion": ("balance", "income")})["ratio:cushion"].tolist()
    [2.5, nan]
    """
    divided = {
        f"ratio:{name}": frame[top] / frame[bottom].where(frame[bottom] != 0)
        for name, (top, bottom) in pairs.items()
    }
    return pd.DataFrame(divided, index=frame.index)
