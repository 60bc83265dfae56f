"""Feature steps: changes to the table that are fitted on training rows and stored with the model."""

from churnwatch.models.steps.clusters import Clusters
from churnwatch.models.steps.decorrelate import Decorrelate
from churnwatch.models.steps.hybrid_select import HybridSelect
from churnwatch.models.steps.select import Select
from churnwatch.models.steps.step import Step

STEPS: dict[str, type[Step]] = {
    "decorrelate": Decorrelate,
    "clusters": Clusters,
    "select": Select,
    "hybrid_select": HybridSelect,
}

__all__ = ["STEPS", "Step"]
