"""The part of a list's workbook that advisers fill in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from churnwatch.keys import positions
from churnwatch.sources.returned import DO_NOT_CALL, LIST_DATE, OFFER, OUTCOME, REACHED

AUXILIARY_SHEETS = NOTES_SHEET, CHOICES_SHEET = "Notes", "Choices"
YES_OR_NO = ("yes", "no")
FILLED_IN = (REACHED, OFFER, OUTCOME, DO_NOT_CALL)
INSTRUCTIONS = (
    f"Fill in the blue columns: whether you {REACHED} the customer, the {OFFER} you made, and the {OUTCOME}.",
    f"Set {REACHED} to no for those you didn't get to as well: they can then be on the next list.",
    f"With {DO_NOT_CALL} set to yes, the customer is never listed again.",
    f"Save the file where it is, or in Churnwatch's inbox. Don't change customer_id or {LIST_DATE}.",
)


@dataclass(frozen=True)
class Form:
    offers: Sequence[str]
    outcomes: Sequence[str]
    entries: pd.DataFrame  # what has come back from an earlier edition of the list

    @property
    def choices(self) -> dict[str, Sequence[str]]:
        return {REACHED: YES_OR_NO, OFFER: self.offers, OUTCOME: self.outcomes, DO_NOT_CALL: YES_OR_NO}

    def added_to(self, call_list: pd.DataFrame, as_of: date) -> pd.DataFrame:
        entries = self.entries.reset_index(drop=True)
        entries[REACHED] = entries[REACHED].map({True: "yes", False: "no"})
        places = positions(call_list["customer_id"], entries["customer_id"])
        filled = entries.reindex(index=places, columns=FILLED_IN).astype("str").set_axis(call_list.index)
        return call_list.join(filled).assign(**{LIST_DATE: as_of.isoformat()})
