"""The base of every group of settings."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from churnwatch.errors import Refused


class Section(BaseModel):
    """Frozen, and refuses unknown keys, so that a typo is never silently ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any], source: str) -> Self:
        """From what a person wrote. The refusal starts with `source`, and names each wrong key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise Refused(source + "; ".join(map(_describe, error.errors()))) from None


def _describe(error: ErrorDetails) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"{key} is not a setting; check its spelling and its section"
    cause = error["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause
