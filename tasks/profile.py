"""Describe the newest labelled extract on one page."""

from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.files import write_text
from churnwatch.profile.description import Profile, describe
from churnwatch.profile.groups import MIN_CUSTOMERS
from churnwatch.sources.extracts import with_inputs
from churnwatch.studies.labelled import LabelledData
from monitoring.report.profile import profile_page


def write_profile(bank: LabelledData, page: Path) -> Profile:
    roles, hidden = bank.settings.columns.with_protected(), bank.settings.columns.excluded_as_protected
    history = bank.history(roles)
    as_of = history.labelled_dates()[-1]
    rows = history.outcomes(with_inputs(history.extracts[as_of].read(), roles), as_of)
    if len(rows) < MIN_CUSTOMERS:
        raise Refused(f"A profile needs {MIN_CUSTOMERS} labelled customers, and has {len(rows)}. Add some.")
    profile = describe(rows, roles, hidden)
    source = bank.name if len(history.extracts) == 1 else f"{bank.name}, extract of {as_of}"
    write_text(page, profile_page(profile, roles, hidden, source, simulated=bank.simulated, notes=bank.notes))
    return profile
