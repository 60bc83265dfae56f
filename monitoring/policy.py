"""When to retrain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from typing import Literal

from churnwatch.dates import months_between
from churnwatch.promotion.standing import corrections
from churnwatch.settings.operation import RetrainingSettings
from churnwatch.store.challenges import Attempt
from churnwatch.store.records import Action

Gain = Literal["clear", "possible", "none"]


@dataclass(frozen=True)
class Situation:
    """A try is a training that reached the gate: a rejected challenger confirms the champion for a while."""

    as_of: date
    newest_labels: date | None
    untried_labels: bool
    last_try: date
    last_try_labels: date | None
    drifting_since: date | None = None
    decayed: bool = False
    corrected: bool = False  # the champion's data, in a way that no try has had
    last_gain: Gain = "none"  # of the last try, over the model before it


@dataclass(frozen=True)
class Plan:
    action: Action
    reason: str
    awaited: date | None = None  # the extract whose labels would start the retraining


def assess(
    attempt: Attempt,
    tried: Sequence[Attempt],
    live: Attempt,
    drifted: Mapping[date, bool],
    *,
    decayed: bool,
    last_gain: Gain = "none",
) -> Situation:
    """`live` made the champion. `drifted` has the good extracts up to this one, which is the last."""
    days = sorted(drifted)
    spell = list(takewhile(drifted.__getitem__, reversed(days)))
    last = max(reversed(tried), key=lambda earlier: earlier.cutoff)
    return Situation(
        as_of=days[-1],
        newest_labels=max(attempt.labelled, default=None),
        untried_labels=not attempt.within(live) and is_untried(attempt, tried),
        last_try=last.cutoff,
        last_try_labels=max(last.labelled, default=None),
        drifting_since=spell[-1] if spell else None,
        decayed=decayed,
        corrected=bool(corrections(live, attempt))
        and not any(_has_all(each, attempt, live) for each in tried),
        last_gain=last_gain,
    )


def is_untried(attempt: Attempt, tried: Sequence[Attempt]) -> bool:
    same = (attempt.within(earlier) and attempt.settings == earlier.settings for earlier in tried)
    return bool(attempt.labelled) and not any(same)


def decide(situation: Situation, settings: RetrainingSettings) -> Plan:
    """Retrain when there is both a cause and something new to learn from.

    Drift is answered at once with the labels at hand, and again when the changed customers' own labels
    come. Between the two, each month's labels would only describe the customers as they were before.
    For as long as each new model gains clearly, the change is still being learned, and there is no rest.
    Only a try that showed there is little to gain earns one.
    """
    s = situation
    if s.corrected:
        return Plan("retrain", "files that the model learned from have been corrected")
    months_idle = months_between(s.last_try, s.as_of)
    rested = months_idle > settings.rest_months or s.last_gain == "possible"
    causes = {
        "the customers have changed": s.drifting_since is not None,
        "the scores have become less accurate": s.decayed,
        f"the model was last checked {months_idle} months ago": months_idle >= settings.max_age_months,
    }
    reason = " and ".join(cause for cause, holds in causes.items() if holds)
    if s.last_gain == "clear" and s.untried_labels:
        return Plan("retrain", reason or "the last new model gained clearly, and there are newer labels")
    if not reason:
        return Plan("keep", "nothing calls for a new model")
    if not s.untried_labels:
        unlabelled_drift = s.drifting_since and not _covers(s.newest_labels, s.drifting_since)
        return Plan("wait_for_labels", reason, s.drifting_since if unlabelled_drift else s.as_of)

    if s.drifting_since:
        unanswered = s.last_try < s.drifting_since or s.drifting_since == s.as_of
        labelled = _covers(s.newest_labels, s.drifting_since)
        if unanswered or (labelled and (rested or not _covers(s.last_try_labels, s.drifting_since))):
            return Plan("retrain", reason)
        if not labelled and not (rested and (s.decayed or months_idle >= settings.max_age_months)):
            return Plan("wait_for_labels", reason, s.drifting_since)
    if rested or months_idle >= settings.max_age_months:
        return Plan("retrain", reason)
    return Plan(
        "keep", f"{reason}, but a challenger was tried on {s.last_try} and the next needs more labels"
    )


def _has_all(earlier: Attempt, attempt: Attempt, live: Attempt) -> bool:
    """Whether an earlier try already had every correction of the champion's data."""
    return corrections(live, attempt) <= earlier.labelled.keys() - corrections(earlier, attempt)


def _covers(labels: date | None, since: date) -> bool:
    return labels is not None and labels >= since
