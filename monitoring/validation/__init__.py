"""Is an extract broken? Great Expectations checks every row against a contract learned in training."""

from monitoring.findings import Inspection
from monitoring.validation.contract import Contract, learn_contract
from monitoring.validation.evidence import Tally
from monitoring.validation.inspector import Inspector
from monitoring.validation.validator import Validator

__all__ = ["Contract", "Inspection", "Inspector", "Tally", "Validator", "learn_contract"]
