"""Whom a treatment moves, learned from a randomised experiment."""

from churnwatch.uplift.model import UpliftModel

__all__ = ["UpliftModel"]
