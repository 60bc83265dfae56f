"""What the retention lead needs first: can the list be used, what changed, what was done, who must act."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from churnwatch.control.arms import LISTED
from churnwatch.retention.amending import describe_amendment
from churnwatch.retention.withdrawing import BY_ITSELF
from churnwatch.wording import count
from monitoring.report.pages import long_date
from monitoring.report.places import place_of, where_the_list_is
from monitoring.report.view import CycleView
from monitoring.validation.structure import FATAL, MISSING_EVENTS

MOST_CHANGES = 5

Tone = Literal["good", "care", "stop"]


class Role(StrEnum):
    TEAM = "Retention team"
    SCIENTIST = "Data scientist"
    VALIDATOR = "Model validator"
    NOBODY = "Nobody"


@dataclass(frozen=True)
class Briefing:
    tone: Tone
    subject: str
    headline: str
    answer: str
    changed: list[str]
    done: list[str]
    actions: list[tuple[Role, str]]  # who, and what
    outlook: list[str]

    @property
    def needs_a_specialist(self) -> bool:
        return any(who in (Role.SCIENTIST, Role.VALIDATOR) for who, _ in self.actions)


def brief(view: CycleView) -> Briefing:
    tone, topic, headline, answer = _with_revisions(view, *_can_the_list_be_used(view))
    subject = f"{'[Simulated] ' if view.simulated else ''}Churnwatch {view.as_of}: {topic}"
    subject += " (drift)" if view.review.verdict == "drift" else ""
    sections = _what_changed(view), _what_was_done(view), _who_must_act(view), _what_to_expect(view)
    return Briefing(tone, subject, headline, answer, *sections)


def _can_the_list_be_used(view: CycleView) -> tuple[Tone, str, str, str]:
    if view.is_list_skipped and not view.list_stopped:
        answer = "A newer extract came in the same run. Only the newest gets a list, which has its own email."
        return (
            "care",
            "no call list, a newer month follows",
            "This month is scored, with no call list",
            answer,
        )
    if view.listing is None:
        if _lacks_events(view):
            cause, answer = "earlier months are missing", "Earlier months are missing, so nobody is scored."
        elif view.review.verdict == "broken":
            cause, answer = (
                "the extract is broken",
                "The extract is broken, so there are no scores and no list.",
            )
        elif view.list_stopped:
            cause, answer = (
                "it could not be made safely",
                f"The customers were scored, but: {view.list_stopped}"
                if view.this_month
                else view.list_stopped,
            )
        else:
            cause, answer = "no model is live", "No model is live yet, so there are no scores and no list."
        return "stop", f"no call list, {cause}", "There is no call list this time", answer
    listed = view.listing.counts[LISTED]
    if not listed:
        answer = "Nobody who may be called is worth the cost of a call, under the present settings."
        return "care", "the call list is empty", "The call list is empty", answer
    size = f"It holds {count(listed, 'customer')}."
    if view.review.decay and (view.review.decay_is_early or view.review.decayed_model == view.champion):
        doubt = (
            "The latest outcomes show that the model has become less accurate, so expect fewer leavers on it."
        )
        return (
            "care",
            "call list ready, model less accurate",
            "Use the call list with care",
            f"{size} {doubt}",
        )
    if view.review.verdict == "drift":
        doubt = (
            "The file is sound, but the customers have changed, so the chances of leaving are less certain."
        )
        return (
            "care",
            "call list ready, customers have changed",
            "The call list can be used",
            f"{size} {doubt}",
        )
    return "good", "call list ready", "The call list can be used", size


def _lacks_events(view: CycleView) -> bool:
    return any(finding.kind == MISSING_EVENTS for finding in view.review.findings)


def _with_revisions(
    view: CycleView, tone: Tone, topic: str, headline: str, answer: str
) -> tuple[Tone, str, str, str]:
    """A team that is already calling must first hear what became of the list in its hands."""
    if view.amendments and (cause := view.amendments[-1].suspended):
        answer = f"A file that came after it may name people who asked not to be called. {cause}"
        return "stop", "stop calling, the list is suspended", "Stop calling from this list", answer
    if view.amendments:
        answer = f"{describe_amendment(view.amendments[-1])} {answer}"
        return "care", "the call list has changed", "The call list has changed", answer
    if old := view.replaces:
        which = f"the list for {long_date(old.as_of)} that was issued on {long_date(old.issued_at)}"
        why = old.why.rstrip(".") + ("" if old.who == BY_ITSELF else f" ({old.who})")
        if view.listing is None:
            return tone, topic, headline, f"{answer} Stop calling from {which}. It is withdrawn: {why}."
        topic = topic.replace("ready", "replaced")
        return tone, topic, "Use this call list from now on", f"It replaces {which}: {why}. {answer}"
    if view.earlier_list_stands:
        answer = "A new extract for this date is broken, so the list that was issued before still stands."
        return "care", "a corrected extract is broken", "The earlier call list still stands", answer
    return tone, topic, headline, answer


def _what_changed(view: CycleView) -> list[str]:
    review = view.review
    causes = [finding.cause for finding in review.findings]
    if len(causes) > MOST_CHANGES:
        causes[MOST_CHANGES:] = [f"The report has {len(causes) - MOST_CHANGES} more."]
    if review.decay:
        causes.append(
            f"The scores of model {review.decayed_model} have become less accurate: {review.decay}."
        )
    if review.verdict == "too_few_rows":
        causes.append(
            f"With {count(review.rows, 'row')}, the extract is too small to show whether customers changed."
        )
    if not causes and review.champion is None:
        return ["There is no model to compare the extract with yet."]
    if not causes and view.drift and view.drift.since:
        return [f"Nothing that matters has changed since {long_date(view.drift.since)}."]
    return causes or ["Nothing that matters has changed: the customers are like those that the model knows."]


def _what_was_done(view: CycleView) -> list[str]:
    review, challenge, done = view.review, view.challenge, []
    if view.acceptance:
        done.append(f"{view.acceptance.who} let this extract through: {view.acceptance.why}")
    due = (
        f"Labels are due on {long_date(review.labels_due)}."
        if review.labels_due
        else "Newer labels are needed."
    )
    if view.decision == "quarantined":
        done.append(f"Put {review.file.name} in quarantine. Nothing is scored or learned from it.")
    elif challenge:
        new, why = challenge.version, challenge.reason
        done.append(
            {
                "first_model": f"Trained the first model, {new}, and put it live: {why}.",
                "promoted": f"Trained a new model, {new}, and put it live: {why}.",
                "rejected": f"Trained a new model, {new}, and set it aside: {why}.",
                "awaiting_approval": f"Trained a new model, {new}, which waits for approval: {why}.",
                "keep": f"Tried to train a new model, and got none: {why.rstrip('.')}.",
            }[view.decision]
        )
    elif view.upkeep.training_failed:
        done.append(f"Tried to train a new model, since {review.reason}. That failed, so the live one stays.")
    elif view.champion is None:
        done.append(f"Checked the extract, and trained nothing. {review.reason} {due}")
    elif view.decision == "wait_for_labels":
        done.append(
            f"Kept the model, although {review.reason}: a new one can only learn from who then leaves. "
            f"{due} Retraining then starts by itself."
        )
    else:
        done.append(f"Kept the model: {review.reason}.")
    if month := view.this_month:
        done.append(f"Scored {count(month.issue.customers, 'customer')} with model {month.issue.version}.")
    if view.listing and (closed := view.listing.counts["closed"]):
        done.append(f"Left {count(closed, 'customer')} off the list as closed.")
    return done


def _who_must_act(view: CycleView) -> list[tuple[Role, str]]:
    actions, challenge = [], view.challenge
    if view.listing and view.listing.counts[LISTED]:
        actions.append((Role.TEAM, where_the_list_is(view)))
        if view.amendments:
            cure = f"Strike those in {place_of(view, 'taken_off.csv')} from any copy of the list."
            actions.append((Role.TEAM, cure))
        elif not view.listing.suppressed:
            cure = "There is no do-not-contact file, so check who has asked not to be called."
            actions.append((Role.TEAM, cure))
    if _lacks_events(view):
        cure = (
            "Put those deliveries back in the inbox; the next run then makes the list. If they are gone for "
            "good, set tables.since to the first month that is left, and run: churnwatch train"
        )
        actions.append((Role.SCIENTIST, cure))
    elif view.review.verdict == "broken":
        cure = "Put a corrected file with the same date in the inbox; the next run picks it up."
        if not any(finding.kind in FATAL for finding in view.review.findings):
            cure += f' If the change is real, run: churnwatch accept {view.as_of} --reason "…"'
        actions.append((Role.SCIENTIST, cure))
    elif view.list_stopped:
        actions.append((Role.SCIENTIST, "Correct that; the next run then makes the list."))
    if view.decision == "awaiting_approval":
        actions.append((Role.VALIDATOR, 'Read the model card, then run: churnwatch approve --reason "…"'))
    elif challenge and (challenge.version is None or view.champion is None):
        actions.append((Role.SCIENTIST, "Find out why training gave no usable model: run churnwatch train."))
    findings = view.listing.findings if view.listing else []
    actions += [(Role.SCIENTIST, note) for note in view.review.advice + findings + view.inbox_notes]
    actions += [(Role.SCIENTIST, note) for note in view.upkeep.for_scientist]
    return actions or [(Role.NOBODY, "There is nothing to do.")]


def _what_to_expect(view: CycleView) -> list[str]:
    outlook = []
    if (month := view.this_month) and month.expected_precision is not None:
        outlook.append(
            f"An estimated {month.expected_precision:.0%} of those listed would leave without a call, "
            f"against {month.issue.expected_churn:.0%} of all customers."
        )
    if view.listing and (lesson := view.listing.lesson) and lesson.draws:
        outlook += lesson.sentences()
    return outlook + (view.results.sentences() if view.results and view.results.outcome else [])
