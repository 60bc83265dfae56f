"""What counts against a champion before any comparison."""

from datetime import date

from churnwatch.labels.digests import is_corrected
from churnwatch.settings.params import Settings
from churnwatch.store.challenges import Attempt, Challenge
from churnwatch.store.ledger import Ledger
from churnwatch.store.records import latest_reviews
from churnwatch.store.versions import Version


def barred_columns(version: Version, settings: Settings) -> list[str]:
    """The columns that it learned from, and that the settings no longer allow."""
    return [column for column in version.spec.columns.inputs if column not in settings.columns.inputs]


def attempt_behind(ledger: Ledger, version: str) -> Attempt:
    return ledger.all(Challenge, version=version)[0].attempt


def corrections(earlier: Attempt, now: Attempt) -> set[date]:
    """The labelled extracts whose file or whose leavers are no longer those that `earlier` learned from."""
    return {
        day
        for day in earlier.labelled.keys() & now.labelled.keys()
        if earlier.labelled[day] != now.labelled[day]
        or is_corrected(earlier.leavers.get(day), now.leavers.get(day))
    }


def is_stale(ledger: Ledger, champion: str, now: Attempt) -> bool:
    """Whether its data was corrected, or it lacks labels and drift or decay came after its newest."""
    live = attempt_behind(ledger, champion)
    newest = max(live.labelled, default=live.cutoff)
    troubled = any(
        review.verdict == "drift" or review.decay
        for review in latest_reviews(ledger)
        if newest < review.as_of <= now.cutoff
    )
    return bool(corrections(live, now)) or (troubled and not now.within(live))
