"""What the advisers reported about each call: whether it reached the customer, the offer and the outcome."""

from collections.abc import Collection

import pandas as pd
from pydantic import BaseModel

from churnwatch.control.arms import LISTED
from churnwatch.dates import DAYS_IN_MONTH
from churnwatch.keys import comparable
from churnwatch.reading import fold

# A row has its list's date if it comes from a workbook, and otherwise its file's.
CONTACT_TYPES = {
    "customer_id": "str",
    "list_date": "datetime64[us]",
    "as_of": "datetime64[us]",
    "reached": "boolean",
    "offer": "str",
    "outcome": "str",
}
WORKING_DAYS = pd.Timedelta(days=45)  # how long a list is worked on
FEWEST_TO_QUOTE = 3  # rarer text may be a note about one customer
OTHER = "other"


class Calls(BaseModel):
    """On the lists that something has come back for."""

    lists: int
    listed: int
    reached: int
    unreported: int
    offers: dict[str, int]
    outcomes: dict[str, int]


def as_contacts(table: pd.DataFrame | None) -> pd.DataFrame:
    return pd.DataFrame(table).reindex(columns=list(CONTACT_TYPES)).astype(CONTACT_TYPES)


def with_reports(assignments: pd.DataFrame, contacts: pd.DataFrame | None, horizon: int) -> pd.DataFrame:
    """With `reached`, `offer_made` and `outcome`, which are missing where nothing was reported."""
    contacts = as_contacts(contacts)
    calls = contacts.groupby(find_listings(assignments, contacts, horizon))
    reports = calls.agg(reached=("reached", "max"), offer_made=("offer", "last"), outcome=("outcome", "last"))
    return assignments.join(reports.set_axis(reports.index.astype(int)))


def was_unreached(reported: pd.DataFrame) -> pd.Series:
    """Only where an adviser has said so: a customer of whom nothing is known may well have been called."""
    return ~reported["reached"].fillna(True).astype(bool)


def find_listings(assignments: pd.DataFrame, contacts: pd.DataFrame, horizon: int) -> pd.Series:
    """The assignment that each contact is about, if any.

    A file that has a new list's date is about the list before, for a customer who is on both.
    """
    listings = _keyed(assignments, "listing")[["key", "listing", "as_of"]].rename(columns={"as_of": "day"})
    pairs = _keyed(contacts, "contact").merge(listings)
    age = pairs["as_of"] - pairs["day"]
    fits = (pairs["list_date"] == pairs["day"]) | age.dt.days.between(0, horizon * DAYS_IN_MONTH + 2)
    pairs["distance"] = age.mask(age == pd.Timedelta(0), WORKING_DAYS)
    nearest = pairs[fits].sort_values("distance").drop_duplicates("contact")
    return nearest.set_index("contact")["listing"].reindex(contacts.index)


def count_calls(reported: pd.DataFrame) -> Calls:
    listed = reported[reported["arm"] == LISTED]
    return Calls(
        lists=listed["as_of"].nunique(),
        listed=len(listed),
        reached=listed["reached"].sum(),
        unreported=listed["reached"].isna().sum(),
        offers=listed["offer_made"].value_counts().to_dict(),
        outcomes=listed["outcome"].value_counts().to_dict(),
    )


def quotable(typed: pd.Series, choices: Collection[str]) -> pd.Series:
    """One spelling for each choice, and "other" for rare text.

    >>> quotable(pd.Series(["ACCEPTED", "ring his wife", None]), ["accepted"]).tolist()
    ['accepted', 'other', nan]
    """
    counts = typed.value_counts()
    common = counts.index[counts >= FEWEST_TO_QUOTE]
    spellings = {fold(text): text for text in (*common[::-1], *choices)}
    return typed.map({text: spellings.get(fold(text), OTHER) for text in counts.index}).astype("str")


def _keyed(table: pd.DataFrame, index: str) -> pd.DataFrame:
    return table.assign(key=pd.array(comparable(table["customer_id"]), dtype="str")).reset_index(names=index)
