"""From the tally of every row and a sample of them to the faults that make an extract broken."""

from collections.abc import Callable

import pandas as pd

from churnwatch.settings.validation import ValidationSettings
from churnwatch.store.records import Finding
from churnwatch.wording import count
from monitoring.findings import Inspection, percent
from monitoring.validation.codes import recoded, unseen_categories
from monitoring.validation.contract import Contract, checked_columns
from monitoring.validation.evidence import Evidence, Tally
from monitoring.validation.flags import flipped
from monitoring.validation.lost import filled_nulls, filler, null_jump
from monitoring.validation.profiles import Numbers, profile_categories, profile_numbers
from monitoring.validation.swaps import find_swaps
from monitoring.validation.units import changed_units, impossible_values, mixed_units

# One fault often trips several checks. The first to speak gives the cause, so the most telling go first.
VALUE_CHECKS: list[tuple[str, Callable[[Evidence], str | None]]] = [
    ("filler", filler),
    ("recoded", recoded),
    ("recoded", unseen_categories),
    ("units", changed_units),
    ("units", mixed_units),
    ("range", impossible_values),
    ("filler", filled_nulls),
]


def find_faults(
    tally: Tally, sample: pd.DataFrame, contract: Contract, settings: ValidationSettings
) -> Inspection:
    """`tally` counts every row of the extract; `sample` holds up to 50,000 of them, drawn at random."""
    if not tally.rows:
        empty = Finding(kind="no_rows", columns=[], cause="The file has no customers in it.")
        return Inspection(faults=[empty], notes=[])
    faults = [
        Finding(kind="missing", columns=[column], cause=f"The column {column} is missing from the file.")
        for column in tally.missing
    ]
    columns = _gather(tally, sample, contract, settings)
    swaps = find_swaps([evidence for evidence in columns if not _is_dated(evidence)])
    faults += swaps
    notes = []
    for evidence in columns:
        if any(evidence.column in swap.columns for swap in swaps):
            continue
        if fault := _first_fault(evidence, contract, sample):
            faults.append(fault)
        elif evidence.outside and (evidence.override.has_limits or not evidence.calendar):
            notes.append(_note(evidence))
    return Inspection(faults=[f for f in faults if not _is_echo(f, faults, contract)], notes=notes)


def _is_echo(fault: Finding, faults: list[Finding], contract: Contract) -> bool:
    """A sound flag looks flipped when it is the flag's companion that is at fault."""
    companion = contract.companions.get(fault.columns[0]) if fault.kind == "flipped" else None
    return companion is not None and any(companion.column in other.columns for other in faults)


def _gather(
    tally: Tally, sample: pd.DataFrame, contract: Contract, settings: ValidationSettings
) -> list[Evidence]:
    profiles = contract.columns
    return [
        Evidence(
            column=column,
            before=profiles[column],
            now=profile_numbers(sample[column], like=contract.numbers[column])
            if column in contract.numbers
            else profile_categories(sample[column]),
            values=sample[column],
            training_rows=contract.rows,
            rows=tally.rows,
            nulls=tally.nulls.get(column, 0),
            outside=tally.outside.get(column, 0),
            calendar=column in contract.calendar,
            is_tenure=column == contract.tenure,
            override=override,
            settings=settings,
        )
        for column, override in checked_columns(contract, settings).items()
        if column not in tally.missing
    ]


def _is_dated(evidence: Evidence) -> bool:
    """One value for the whole extract, such as its month, which may match any other column's by chance."""
    return evidence.calendar and evidence.now.distinct == 1


def _first_fault(evidence: Evidence, contract: Contract, sample: pd.DataFrame) -> Finding | None:
    column, before = evidence.column, evidence.before
    causes = [("nulls", null_jump(evidence)), ("override", _against_override(evidence))]
    # A column that never varied in training taught the model nothing, whatever it holds now.
    varied = before.distinct > 1 or (before.distinct == 1 and before.null_share > 0)
    if varied and evidence.now.present:
        if evidence.is_representative and not evidence.calendar:
            flip = flipped(column, before, evidence.now, contract.companions.get(column), sample)
            causes.append(("flipped", flip))
        causes += [(kind, check(evidence)) for kind, check in VALUE_CHECKS]
    return next((Finding(kind=kind, columns=[column], cause=cause) for kind, cause in causes if cause), None)


def _against_override(evidence: Evidence) -> str | None:
    if evidence.override.has_limits and evidence.outside_share > evidence.settings.max_violation_share:
        share = percent(evidence.outside_share)
        return f"The {evidence.name} of {share} of customers is not one that the settings allow."
    return None


def _note(evidence: Evidence) -> str:
    if evidence.override.has_limits:
        oddity = "not one that the settings allow"
    elif isinstance(evidence.before, Numbers):
        oddity = "outside the range seen in training"
    else:
        oddity = "one that the model has never seen"
    return f"For {count(evidence.outside, 'customer')}, {evidence.name} is {oddity}."
