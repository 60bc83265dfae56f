"""The contest between model families, and the fitting of its winner."""

from churnwatch.training.contest import train_model
from churnwatch.training.final import fit_model
from churnwatch.training.records import Candidate, Contest, Recipe
from churnwatch.training.rows import Rows
from churnwatch.training.trials import Trial, TrialResult, run_trial

__all__ = [
    "Candidate",
    "Contest",
    "Recipe",
    "Rows",
    "Trial",
    "TrialResult",
    "fit_model",
    "run_trial",
    "train_model",
]
