"""Could a difference be the luck of a small extract?"""

from math import log, sqrt

ONE_IN_A_MILLION = log(1e6)


def beyond_chance(share: float, rows: float, usual_share: float, usual_rows: float) -> bool:
    """Whether two samples of one population differ this much less than once in a million times.

    A likelihood ratio, which holds for rare events too. The bar is high because a wide extract takes
    thousands of these tests, and one is enough to stop a month's list.

    >>> beyond_chance(1.0, 2, 0.05, 5000), beyond_chance(1.0, 20, 0.05, 5000)
    (False, True)
    """
    if not rows or not usual_rows:
        return False
    pooled = (share * rows + usual_share * usual_rows) / (rows + usual_rows)
    evidence = rows * _divergence(share, pooled) + usual_rows * _divergence(usual_share, pooled)
    return evidence > ONE_IN_A_MILLION


def wobble(rows: int, usual_rows: int) -> float:
    """The largest standard error that a difference in shares between the two samples can have."""
    return 0.5 * sqrt(1 / rows + 1 / usual_rows)


def _divergence(share: float, expected: float) -> float:
    pairs = (share, expected), (1 - share, 1 - expected)
    return sum(seen * log(seen / due) for seen, due in pairs if seen > 0 and due > 0)
