"""Validation, drift, model health, the retraining decision, the report and the email."""

import churnwatch  # noqa: F401  (switches telemetry off before Evidently or Great Expectations loads)
