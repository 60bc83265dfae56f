"""Drafting a call list from scores. Nothing is written, so a preview is the same draft."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from churnwatch.control.arms import LISTED, running_draws
from churnwatch.evaluation.fairness import measure_fairness
from churnwatch.keys import KEY, PROBABILITY, VALUE, positions
from churnwatch.retention.call_list import build_call_list, list_notes
from churnwatch.retention.contacts import read_reported
from churnwatch.retention.exclusion import (
    describe_closed,
    has_opt_outs,
    leavers_among,
    opted_out_among,
    require_really_closed,
)
from churnwatch.retention.groups import SEGMENT, describe_absent_advisers, find_column
from churnwatch.retention.measured import learn_from_store, learnable
from churnwatch.retention.overview import main_drivers, segments
from churnwatch.retention.plan import CallPlan, plan_calls
from churnwatch.retention.prospects import Prospects, appraise
from churnwatch.retention.reasons import give_reasons, typical_values
from churnwatch.retention.records import ListDetails
from churnwatch.retention.reports import was_unreached, with_reports
from churnwatch.retention.value import assumptions
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.records import Setup
from churnwatch.store.scores import Scores, binding_assignments
from churnwatch.store.versions import Version
from churnwatch.workspace import Workspace

TYPICAL_ROWS = 10_000
DRIVER_ROWS = 500


@dataclass(frozen=True)
class Draft:
    plan: CallPlan
    reasons: pd.DataFrame  # of the listed, indexed by their position in the scores
    table: pd.DataFrame
    details: ListDetails


def draft_list(workspace: Workspace, file: InboxFile, version: Version, scores: Scores) -> Draft:
    as_of, settings = file.as_of, workspace.settings.retention
    columns, model = version.spec.columns, version.model
    rows = scores.read([KEY, PROBABILITY, VALUE, columns.sex, columns.age])
    closed, suppressed = scores.read_closed(), has_opt_outs(workspace)
    require_really_closed(workspace, file, closed)
    assignments, learned = binding_assignments(workspace), learn_from_store(workspace, as_of, model.features)
    prospects = appraise(
        rows,
        _campaign_columns(workspace, file, version, rows[KEY]),
        lambda places: learnable(scores.take(places), model.features),
        learned,
        running_draws(assignments, as_of, workspace.settings.labels.horizon_months),
        settings,
        as_of=as_of,
        salt=workspace.ledger.need(Setup).salt,
    )
    plan = _plan(workspace, file, rows, prospects, assignments)
    listed, counts = plan.listed, plan.counts
    counts["closed"] += len(closed)

    sample = np.random.default_rng(0).choice(len(rows), min(len(rows), TYPICAL_ROWS), replace=False)
    features = scores.take(np.concatenate([listed.index, sample]))[model.features]
    on_list, others = features[: len(listed)], features[len(listed) :]
    typical = typical_values(others)
    reasons = give_reasons(on_list, model.explain(on_list), typical, columns, settings)
    table = build_call_list(
        plan, reasons, _carried(workspace, file, version, listed["customer_id"]), settings
    )
    lesson = learned.lesson if settings.learn and columns.key else None
    balance = columns.balance_among(cached_extract(workspace, file, columns).sample())
    details = ListDetails(
        as_of=as_of,
        counts=counts,
        expected_precision=listed["probability"].mean() if len(listed) else None,
        expected_gain=listed["expected_gain"].sum(),
        notes=list_notes(counts, settings, as_of=as_of, suppressed=suppressed, keyed=bool(columns.key)),
        assumptions=assumptions(balance, settings, lesson.sentences() if lesson else ()),
        suppressed=suppressed,
        findings=describe_closed(closed, as_of) + describe_absent_advisers(prospects.advisers, settings),
        typical=typical,
        drivers=main_drivers(others[:DRIVER_ROWS], model.explain(others[:DRIVER_ROWS])),
        segments=segments(plan.customers),
        fairness=measure_fairness(rows, columns, plan.customers["status"] == LISTED, rows[PROBABILITY]),
        lesson=lesson,
    )
    return Draft(plan, reasons.set_axis(listed.index), table, details)


def _plan(
    workspace: Workspace, file: InboxFile, rows: pd.DataFrame, prospects: Prospects, assignments: pd.DataFrame
) -> CallPlan:
    settings, ledger = workspace.settings, workspace.ledger
    # Row numbers can keep this extract's leavers off the list, but can't be followed to an outcome.
    retention = (
        settings.retention
        if settings.columns.key
        else settings.retention.model_copy(update={"control_share": 0})
    )
    contacts = read_reported(workspace, workspace.scan()).contacts
    return plan_calls(
        rows[KEY],
        rows[PROBABILITY],
        rows[VALUE],
        retention,
        as_of=file.as_of,
        horizon=settings.labels.horizon_months,
        salt=ledger.need(Setup).salt,
        do_not_contact=opted_out_among(workspace, rows[KEY], file.as_of),
        closed=leavers_among(workspace, rows[KEY], file.as_of),
        assignments=assignments,
        prospects=prospects,
        unreached=was_unreached(with_reports(assignments, contacts, settings.labels.horizon_months)),
    )


def _campaign_columns(
    workspace: Workspace, file: InboxFile, version: Version, keys: pd.Series
) -> pd.DataFrame:
    """A row for each key, with what decides its offers, adviser and segment."""
    cached = cached_extract(workspace, file, version.spec.columns)
    sample, wanted = cached.sample(), [*workspace.settings.retention.campaign_columns, SEGMENT]
    if not (found := {name for column in wanted if (name := find_column(sample, column))}):
        return pd.DataFrame(index=keys.index)
    extract = cached.read([KEY, *found])
    return extract.iloc[positions(keys, extract[KEY])]


def _carried(workspace: Workspace, file: InboxFile, version: Version, keys: pd.Series) -> pd.DataFrame:
    """From the extract itself, since the store keeps no names or phone numbers."""
    if not (carry := workspace.settings.retention.carry):
        return pd.DataFrame(index=keys.index)
    extract = cached_extract(workspace, file, version.spec.columns).read([KEY, *carry], keys)
    return extract.iloc[positions(keys, extract[KEY])].assign(**{version.spec.columns.key or KEY: keys.array})
