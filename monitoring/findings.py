"""What validation and the drift check tell people."""

from math import ceil, log10
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from churnwatch.store.records import Finding

NAMEABLE = 10  # a label or value is quoted only when at least this many customers share it


class Record(BaseModel):
    """A result that is stored as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Inspection(Record):
    faults: list[Finding] = Field(default_factory=list)  # any one means broken
    notes: list[str] = Field(default_factory=list)  # oddities that are counted, and pass
    advice: list[str] = Field(default_factory=list)  # for the data scientist, in the email
    rows: int = 0
    parts: list[Path] = Field(default_factory=list)

    def __add__(self, more: Inspection) -> Inspection:
        lists = "faults", "notes", "advice"
        return self.model_copy(update={name: getattr(self, name) + getattr(more, name) for name in lists})


def percent(share: float) -> str:
    """A share in words that never round some to none, or most to all.

    >>> [percent(share) for share in (0, 0.002, 0.191, 0.998, 1)]
    ['0%', 'under 1%', '19%', 'over 99%', '100%']
    """
    if 0 < share < 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"


def figure(number: float) -> str:
    """
    >>> figure(120000.0), figure(0.25), figure(2019), figure(-0.0)
    ('120,000', '0.25', '2019', '0')
    """
    could_be_a_year = 1900 <= number <= 2100
    return f"{number + 0.0:{'' if could_be_a_year else ','}.12g}"


def rounded(values: list[float]) -> list[float]:
    """Sorted values to two significant digits, or more where they sit close together, as years do.

    >>> rounded([12.5, 987654.0]), rounded([2011.0, 2019.0])
    ([12.0, 990000.0], [2011.0, 2019.0])
    """
    spread, size = values[-1] - values[0], abs(values[len(values) // 2])
    digits = 2 + (ceil(log10(size / spread / 2)) if spread and size > 2 * spread else 0)
    return [float(f"{value:.{digits}g}") for value in values]
