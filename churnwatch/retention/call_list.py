"""The call list as a table, its notes, and its CSV file."""

import re
from collections import defaultdict
from datetime import date
from functools import partial
from pathlib import Path

import pandas as pd

from churnwatch.control.arms import HELD_BACK, LISTED
from churnwatch.errors import Refused
from churnwatch.reading import fold
from churnwatch.retention.plan import CallPlan
from churnwatch.settings.retention import RetentionSettings
from churnwatch.sources.returned import RETURNED_COLUMNS
from churnwatch.wording import count

FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r\n]")
PLANNED_OFFER, ADVISER = "planned_offer", "assigned_to"
FIGURES = {
    "rank": "int64",
    **dict.fromkeys(["churn_probability", "customer_value", "value_at_risk", "expected_gain"], "float64"),
}


def build_call_list(
    plan: CallPlan, reasons: pd.DataFrame, extract: pd.DataFrame, settings: RetentionSettings
) -> pd.DataFrame:
    """`reasons` and `extract` hold the listed customers' rows only, in order of rank."""
    listed, drawn = plan.listed, plan.assignments[plan.assignments["arm"] == LISTED]
    if not len(listed) == len(reasons) == len(extract):
        raise ValueError("The reasons and the extract must hold exactly the listed customers.")
    table = pd.DataFrame(
        {
            "customer_id": listed["customer_id"],
            "rank": listed["rank"].astype("int64"),
            "churn_probability": listed["probability"].round(4),
            "risk_tier": listed["risk_tier"],
            "customer_value": listed["value"].round(2),
            "value_at_risk": (listed["probability"] * listed["value"]).round(2),
            "expected_gain": listed["expected_gain"].round(2),
        }
    ).join(reasons.set_axis(listed.index))
    if settings.offers:
        table[PLANNED_OFFER] = drawn["offer"].to_numpy()
    if settings.adviser_column:
        table[ADVISER] = drawn["adviser"].to_numpy()
    taken = set(map(fold, RETURNED_COLUMNS))
    for column in dict.fromkeys(settings.carry):
        if column not in extract:
            raise Refused(
                f"retention.carry names {column!r}, which the extract lacks. Correct it in params.yaml."
            )
        is_taken = column in table or fold(column) in taken
        table[f"{column} (extract)" if is_taken else column] = extract[column].set_axis(listed.index)
    return table.reset_index(drop=True)


def list_notes(
    counts: dict[str, int],
    settings: RetentionSettings,
    *,
    as_of: date,
    suppressed: bool,
    keyed: bool = True,
) -> list[str]:
    """What a reader must know about who is on the list and who isn't. `counts` are a plan's."""
    notes = [f"Of {count(sum(counts.values()), 'customer')} on {as_of}, the list holds {counts[LISTED]:,}."]
    if counts[LISTED] < settings.calls:
        limits = {"the budget is spent": settings.budget, "their adviser is full": settings.adviser_column}
        others = "".join(f", or else {cause}" for cause, limit in limits.items() if limit is not None)
        notes.append(
            f"The list is not full: nobody else may be called with an expected gain of 0 or more{others}."
        )
    if passed_over := counts.get("adviser full"):
        notes.append(f"Passed over because their adviser's list was full: {passed_over:,}.")
    if not keyed:
        return [
            *notes,
            "The extract has no key column, so customer_id is the row's number. Nobody was checked against a "
            "do-not-contact file, closures or earlier lists, and there is no control group.",
        ]
    notes.append(
        f"Left out because they asked not to be called: {counts['do not contact']:,}."
        if suppressed
        else "There is no do-not-contact file, so nobody was left out for having asked not to be called."
    )
    recent = counts["listed recently"] + counts["held back recently"]
    notes.append(
        f"Left out as closed: {counts['closed']:,}. "
        f"Left out as listed or held back in the last {count(settings.cool_off_days, 'day')}: {recent:,}."
    )
    notes.append(
        f"Held back at random, to measure what the calls achieve: {counts[HELD_BACK]:,}. They are not shown."
        if settings.control_share or counts[HELD_BACK]
        else "Nobody is held back, so what these calls achieve can't be measured."
    )
    return notes


def write_csv(call_list: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = call_list.select_dtypes(exclude=["number", "datetime", "datetimetz", "bool"])
    safe = call_list.copy()
    for column in text:
        safe[column] = text[column].astype(object).map(_as_text)
    safe.rename(columns=_as_text).to_csv(path, index=False, float_format="%.15g", lineterminator="\r\n")


def read_csv(path: Path) -> pd.DataFrame:
    """A call list as it was before `write_csv`."""
    table = pd.read_csv(path, dtype=defaultdict(lambda: "str", FIGURES), keep_default_na=False, na_values="")
    escaped = re.compile(f"^'(?={FORMULA_START.pattern})")
    return table.replace(escaped, "").rename(columns=partial(escaped.sub, ""))


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA_START.match(cell) else cell
