"""Have the customers changed? Evidently compares a new extract with the champion's reference."""

from monitoring.drift.columns import ColumnDrift
from monitoring.drift.verdict import Drift, DriftTest

__all__ = ["ColumnDrift", "Drift", "DriftTest"]
