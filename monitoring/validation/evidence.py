"""All that is known about one column of an extract, for the checks to judge."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
from pydantic import Field

from churnwatch.settings.validation import Override, ValidationSettings
from churnwatch.wording import plain_name
from monitoring.findings import Record
from monitoring.validation.chance import beyond_chance
from monitoring.validation.profiles import Categories, Numbers

# A smaller file may be a chosen few, such as one branch's customers, so its mix of values proves nothing.
REPRESENTATIVE_ROWS = 100


class Tally(Record):
    """`Tally()` is the empty one, so `sum(tallies, Tally())` covers an extract."""

    rows: int = 0
    missing: list[str] = Field(default_factory=list)  # columns
    nulls: dict[str, int] = Field(default_factory=dict)
    outside: dict[str, int] = Field(default_factory=dict)  # numbers out of range, and unseen categories

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            rows=self.rows + other.rows,
            missing=list(dict.fromkeys(self.missing + other.missing)),
            nulls=Counter(self.nulls) + Counter(other.nulls),
            outside=Counter(self.outside) + Counter(other.outside),
        )


@dataclass(frozen=True)
class Evidence:
    column: str
    before: Numbers | Categories  # in training
    now: Numbers | Categories  # in the sample
    values: pd.Series  # the sample's
    training_rows: int
    rows: int  # this and the next two count the whole extract
    nulls: int
    outside: int
    calendar: bool
    is_tenure: bool
    override: Override
    settings: ValidationSettings

    @property
    def name(self) -> str:
        return plain_name(self.column)

    @property
    def outside_share(self) -> float:
        return self.outside / max(self.rows - self.nulls, 1)

    @property
    def is_representative(self) -> bool:
        return self.rows >= REPRESENTATIVE_ROWS

    def surely_differs(self, share: float, usual_share: float) -> bool:
        """For shares among the rows that have a value."""
        return beyond_chance(share, self.now.present, usual_share, self.before.present)
