"""What the calls achieved and what they teach, from the control groups, the closures and the contacts."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from churnwatch.keys import KEY, PROBABILITY
from churnwatch.macro import MACRO_PREFIX
from churnwatch.retention.contacts import read_reported
from churnwatch.retention.draws import followed_draws
from churnwatch.retention.learning import Learned, Lesson, learn
from churnwatch.retention.records import ListDetails
from churnwatch.retention.reports import find_listings
from churnwatch.retention.results import Results, campaign_results
from churnwatch.sources.cache import cached_closures
from churnwatch.sources.inbox import Inbox
from churnwatch.store.scores import binding_assignments, scores_of, standing_assignments
from churnwatch.wording import count
from churnwatch.workspace import Workspace


class Outcomes(NamedTuple):
    assignments: pd.DataFrame
    churners: pd.DataFrame | None  # the closures that are churn
    complete_until: date | None  # the day up to which none is missing


def measure_results(workspace: Workspace) -> Results:
    """A replaced list counts through its successor, on which its customers have the same arms."""
    inbox, settings = workspace.scan(remember=False), workspace.settings
    horizon = settings.labels.horizon_months
    outcomes = _load_outcomes(workspace, inbox, standing_assignments(workspace))
    reported = read_reported(workspace, inbox)
    results = campaign_results(
        *outcomes,
        horizon,
        reported.contacts,
        settings.retention.save_rate,
    )
    results.notes = reported.notes
    if strays := int(find_listings(binding_assignments(workspace), reported.contacts, horizon).isna().sum()):
        results.notes.append(
            f"Not counted, since no list of that time has them: {count(strays, 'reported call')}."
        )
    return results


def learn_from_store(workspace: Workspace, as_of: date, features: Sequence[str]) -> Learned:
    """For the list of that date, whose model has these features."""
    settings, assignments = workspace.settings, standing_assignments(workspace)
    assignments = assignments[assignments["as_of"] < pd.Timestamp(as_of)]
    assumed = Learned(Lesson(save_rate=settings.retention.save_rate))
    if not settings.retention.learn or assignments.empty:
        return assumed
    outcomes = _load_outcomes(workspace, workspace.scan(), assignments)
    if outcomes.assignments.empty:
        return assumed

    def features_of(draws: pd.DataFrame) -> pd.DataFrame:
        """As they were scored, unless those scores have been pruned."""
        by_date = {
            scores_of(workspace, day.date()): keys for day, keys in draws.groupby("drawn_on")["customer_id"]
        }
        rows = [scores.of_customers(keys) for scores, keys in by_date.items() if scores.parts]
        return learnable(pd.concat(rows) if rows else pd.DataFrame(), features)

    draws = followed_draws(*outcomes, settings.labels.horizon_months)
    last = workspace.ledger.last(ListDetails)
    was_by_uplift = bool(last and last.lesson and last.lesson.by_uplift)
    return learn(draws, features_of, settings.retention, was_by_uplift=was_by_uplift)


def learnable(scores: pd.DataFrame, features: Sequence[str]) -> pd.DataFrame:
    """What uplift may be learned from. A macro series would only tell it the month."""
    return scores.reindex(
        columns=[PROBABILITY, *(name for name in features if not name.startswith(MACRO_PREFIX))]
    )


def _load_outcomes(workspace: Workspace, inbox: Inbox, assignments: pd.DataFrame) -> Outcomes:
    """Load who churned, and leave out the draws whose outcome was in deliveries that have been removed."""
    inbox.require_whole("closures")
    closures = cached_closures(workspace, inbox.of("closures"))
    if closures and closures.known_since > date.min:
        is_known = assignments["drawn_on"] >= pd.Timestamp(closures.known_since)
        assignments = assignments[is_known].reset_index(drop=True)
    if closures is None or assignments.empty:
        return Outcomes(assignments, None, None)
    churners = closures.table[closures.is_churn(workspace.settings.labels)]
    complete_until = closures.whole_until(assignments["as_of"].min().date())
    return Outcomes(assignments, churners.rename(columns={KEY: "customer_id"}), complete_until)
