"""Model families, and the fitted model that is stored, scored and explained."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from churnwatch.models.model import ChurnModel, load_model
else:

    def __getattr__(name):
        # The settings read the list of families, and must not pay for importing pandas.
        if name not in __all__:
            raise AttributeError(name)
        return getattr(import_module("churnwatch.models.model"), name)


__all__ = ["ChurnModel", "load_model"]
