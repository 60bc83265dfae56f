"""The names of the features that raw tables give, and what each says in plain words."""

from typing import NamedTuple, Self

EVENT_PREFIX = "event:"
LOOK_BACK = 12  # months
NEVER = 366  # the days since something that the last twelve months don't hold

TITLES = {
    "silence": "days without {what}",
    "days": "days with {what}, {window}",
    "last_days": "days with {what} in the last {span} days",
    "months": "months with {what}, {window}",
    "faded_days": "days with {what}, the recent ones weighing more",
    "usual_gap": "usual gap between active days",
    "longest_gap": "longest silence in days, {window}",
    "overdue": "silence against the usual gap",
    "known": "days since the first {what}, {window}",
    "count": "{what}, {window}",
    "in": "money in, {window}",
    "out": "money out, {window}",
    "sum": "amount of {what}, {window}",
    "size": "amount for each day with {what}, {window}",
    "missed": "months without the monthly {what}",
    "missed_in": "months without the monthly money in",
    "products": "products held",
    "opened": "products opened, {window}",
    "closed": "products closed, {window}",
    "tenure": "months as a customer",
    "balance": "balance",
    "age": "age",
}
HABIT = "_habit"  # after a measure: its recent level as a share of the customer's own before


class EventFeature(NamedTuple):
    """
    >>> str(EventFeature("missed", 12, "payments", "salary"))
    'event:missed:12:payments:salary'
    >>> EventFeature.named("event:out_habit:3:payments").title
    "money out, last 3 months, against the customer's habit"
    """

    measure: str
    span: int = 0
    table: str = ""
    kind: str = ""

    def __str__(self) -> str:
        return EVENT_PREFIX + ":".join(str(part) for part in self if part)

    @classmethod
    def named(cls, feature: str) -> Self:
        measure, *rest = feature.removeprefix(EVENT_PREFIX).split(":", 3)
        return cls(measure, int(rest[0]), *rest[1:]) if rest else cls(measure)

    @property
    def what(self) -> str:
        return self.kind or self.table.replace("_", " ") or "activity"

    @property
    def window(self) -> str:
        return "last month" if self.span == 1 else f"last {self.span} months"

    @property
    def title(self) -> str:
        title = TITLES[self.measure.removesuffix(HABIT)].format(
            what=self.what, window=self.window, span=self.span
        )
        return f"{title}, against the customer's habit" if self.measure.endswith(HABIT) else title

    def topic(self, value: float) -> str:
        """Features of one topic tell the same story, so a customer's reasons hold one of each."""
        if self.measure.startswith("missed"):
            return "missed"
        if self.measure == "silence" or value == 0:  # whoever has gone quiet has so in many ways
            return "silence"
        measure = self.measure.removesuffix(HABIT)
        if self.kind or measure in ("days", "last_days", "faded_days", "months", "count"):
            return self.kind or self.table
        return "silence" if measure in ("overdue", "usual_gap", "longest_gap") else measure

    def sentence(self, value: float) -> str | None:
        """What a caller can say of it. Empty where the title and the number say it well enough.

        >>> EventFeature("missed", 12, "payments", "salary").sentence(2)
        'No salary for 2 months; it came monthly before'
        >>> EventFeature("in_habit", 1, "payments").sentence(0.4)
        "Money in fell by 60% in the last month, against the customer's habit"
        """
        measure = self.measure.removesuffix(HABIT)
        what = {"in": "money in", "missed_in": "money in", "out": "money out"}.get(measure, self.what)
        if measure in ("missed", "missed_in"):
            months = f"{value:.0f} month{'' if value == 1 else 's'}"
            return f"No {what} for {months}; it came monthly before" if value else None
        if measure == "silence":
            days = f"{value:.0f} day{'' if value == 1 else 's'}"
            return f"No {what} {'on record' if value >= NEVER else f'for {days}'}" if value else None
        if measure == "overdue":
            return f"Silent for {value:.0f} times as long as usual" if value >= 2 else None
        if measure in ("days", "count", "in", "out", "sum", "months") and value == 0:
            return f"No {what} during the {self.window}"
        if self.measure.endswith(HABIT):
            change = f"{'fell' if value < 1 else 'rose'} by {abs(value - 1):.0%} in the {self.window}"
            told = f"{what[:1].upper()}{what[1:]} {change}, against the customer's habit"
            return told if abs(value - 1) >= 0.1 else None
        if measure in ("opened", "closed"):
            products = f"{value:.0f} product{'' if value == 1 else 's'}"
            return f"{measure.capitalize()} {products} in the {self.window}" if value else None
        return ""


AGE, TENURE, BALANCE = (str(EventFeature(measure)) for measure in ("age", "tenure", "balance"))
