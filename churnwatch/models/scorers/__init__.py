"""Fitted models in the form that is stored. Loading one imports only what that one needs."""

from importlib import import_module
from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.models.scorers.scorer import Scorer

# A stored model names its scorer's kind, so the classes are free to move.
SCORERS = {
    "linear": ("churnwatch.models.scorers.linear", "LinearScorer"),
    "trees": ("churnwatch.models.scorers.trees", "TreeScorer"),
    "dense": ("churnwatch.models.scorers.dense", "DenseScorer"),
    "boosted": ("churnwatch.models.scorers.boosted", "BoostedScorer"),
    "branches": ("churnwatch.models.scorers.branches", "BranchScorer"),
    "tables": ("churnwatch.models.scorers.tables", "TableScorer"),
    "kernel": ("churnwatch.models.scorers.kernel", "KernelScorer"),
    "serial": ("churnwatch.models.scorers.serial", "SerialScorer"),
}


def load_scorer(kind: str, stem: Path) -> Scorer:
    if kind not in SCORERS:
        raise Refused(f"The model in {stem.parent} is of the unknown kind {kind!r}. Upgrade Churnwatch.")
    module, name = SCORERS[kind]
    scorer: type[Scorer] = getattr(import_module(module), name)
    return scorer.load(stem.with_suffix(scorer.suffix))
