"""Roles for which no column was found, and what going without costs."""

from churnwatch.errors import Undecided
from churnwatch.settings.params import Settings
from churnwatch.setup.hints import OPTIONS

COSTS = {
    "key": "rows are numbered, and trends, closures, suppression and control groups are off",
    "balance": "every customer is valued the same, and the call list goes by risk alone",
    "tenure": "there are no macro features",
    "age": "the audit has no age bands",
    "sex": "the audit can't compare the sexes",
}
WORDS = {"key": "identifies customers"}


def empty_roles(settings: Settings) -> list[Undecided]:
    """Questions that may stay open. Their choices are the columns that could fill the role."""
    columns = settings.columns
    numbers = [c for c in columns.numbers if c not in (columns.balance, columns.tenure, columns.age)]
    dates = [column for column in columns.dates if column not in (columns.tenure, columns.age)]
    choices = {
        "key": [column for column in columns.excluded if column not in columns.protected],
        "balance": numbers,
        "tenure": numbers + dates,
        "age": numbers + dates,
        "sex": [*columns.protected, *columns.categories],
    }
    filled = {"balance"} if settings.retention.value_column else set()
    return [
        Undecided(
            f"No column {WORDS.get(role, f'gives the {role}')}, so {cost}.", f"columns.{role}", choices[role]
        )
        for role, cost in COSTS.items()
        if getattr(columns, role) is None and role not in filled
    ]


def describe_empty_roles(settings: Settings) -> list[str]:
    return [
        f"{role} If one does, name it with {OPTIONS.get(role.setting, f'--set {role.setting}=COLUMN')}."
        for role in empty_roles(settings)
    ]
