"""One customer's score as it was issued, with its reasons and what came of it."""

from collections.abc import Callable
from datetime import date
from functools import partial

from pydantic import Field

from churnwatch.errors import Refused
from churnwatch.scoring.editions import WITHDRAWN, Edition, editions_by_date
from churnwatch.scoring.lookup import Answer, Lookup
from churnwatch.store.lists import Withdrawn
from churnwatch.workspace import Workspace


class NoScore(Refused):
    """The customer or the date has none."""


class Explanation(Answer):
    replaced: list[Answer] = Field([], description="What this date's withdrawn lists said, oldest first.")


def explain_customer(workspace: Workspace, customer: str, as_of: date | None) -> Explanation:
    """From the newest scores on or before the date."""
    return explain_from(editions_by_date(workspace), partial(Lookup, workspace), customer, as_of)


def explain_from(
    editions: dict[date, list[Edition]],
    opened: Callable[[Edition], Lookup],
    customer: str,
    as_of: date | None,
) -> Explanation:
    if not (days := [day for day in editions if day <= (as_of or date.max)]):
        raise NoScore(f"No scores were issued{f' on or before {as_of}' if as_of else ' yet'}.")
    if not (kept := [edition for edition in editions[max(days)] if edition.scores.parts]):
        raise NoScore(f"The scores of {max(days)} have been pruned from the store.")
    standing, replaced = None, []
    for edition in kept:
        answer = opened(edition).find(customer)
        if answer and edition.withdrawn:
            replaced.append(_as_withdrawn(answer, edition.withdrawn))
        elif answer:
            standing = answer
    if not (standing or replaced):
        raise NoScore(f"That customer has no score of {max(days)}: not in that extract, or closed by then.")
    return Explanation(**dict(standing or replaced[-1]), replaced=replaced)


def _as_withdrawn(answer: Answer, withdrawn: Withdrawn) -> Answer:
    why = f"This list was withdrawn on {withdrawn.at:%Y-%m-%d} ({withdrawn.why.rstrip('.')}). {answer.why}"
    return answer.model_copy(update={"status": WITHDRAWN, "why": why})
