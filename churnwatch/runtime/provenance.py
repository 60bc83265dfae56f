"""Fingerprints of the code, so that DVC reruns what a change affects even from an installed package."""

import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from churnwatch.files import fingerprint

LIBRARIES = (
    *("churnwatch", "numpy", "pandas", "pyarrow", "scipy", "scikit-learn", "imbalanced-learn"),
    *("catboost", "keras", "great-expectations", "evidently"),
)
OWN_MODULE = re.compile(r"\b(?:churnwatch|monitoring|tasks)(?:\.\w+)+")
# Every step loads these, which name the model families and the predictor. That is no use of either.
NOT_FOLLOWED = ("churnwatch.settings.params", "churnwatch.workspace")


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def code_fingerprint(module: str) -> str:
    """Covers the module and all of our own modules that it names, however indirectly."""
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name] = _source(name)
            if name not in NOT_FOLLOWED:
                waiting += OWN_MODULE.findall(sources[name])
    return fingerprint(sorted(sources.items()))


def _source(module: str) -> str:
    package, *inner = module.split(".")
    path = Path(str(files(package))).joinpath(*inner)
    found = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
    return found[0].read_text(encoding="utf-8") if found else ""
