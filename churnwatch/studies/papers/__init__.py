"""Each paper's experiments, figures and conclusions, read from the YAML files in this folder."""

from importlib.resources import files
from typing import Any

from pydantic import TypeAdapter
from ruamel.yaml import YAML

from churnwatch.studies.study import Study


def _read(name: str) -> Study:
    declared = YAML(typ="safe").load((files(__name__) / f"{name}.yaml").read_bytes())
    variants = [
        {"experiment": title, "name": variant, **_combine(experiment.get("shared", {}), own)}
        for title, experiment in declared.pop("experiments").items()
        for variant, own in experiment["variants"].items()
    ]
    return TypeAdapter(Study).validate_python({"name": name, "variants": variants, **declared})


def _combine(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    return shared | own | {"parameters": shared.get("parameters", {}) | own.get("parameters", {})}


STUDIES = {name: _read(name) for name in ("macro", "trees", "cards", "hyperparameters", "recall")}
