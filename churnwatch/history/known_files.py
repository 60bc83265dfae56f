"""Which files count on a cut-off date."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Self

from pydantic import BaseModel

from churnwatch.errors import Refused
from churnwatch.features.trends import NEAR_DAYS, TREND_PREFIX, extract_before
from churnwatch.sources.inbox import Inbox, InboxFile
from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import Withdrawn, standing_lists
from churnwatch.store.records import Backfill, accepted_ids, latest_reviews, quarantined
from churnwatch.store.versions import Version, open_version
from churnwatch.workspace import Workspace


class KnownFiles(BaseModel):
    cutoff: date
    extracts: list[InboxFile]  # one for each date
    closures: list[InboxFile] = []
    calls: list[date] = []  # the lists whose calls could change an outcome known by the cut-off
    accepted: list[str] = []
    relabelled: list[str] = []
    passed: dict[date, str] = {}  # the content that each date's cycle found sound
    standards: list[str] = []  # the extracts behind the models that those cycles went by

    def only(self, extracts: list[InboxFile]) -> Self:
        return self.model_copy(update={"extracts": extracts})


def files_known_on(workspace: Workspace, inbox: Inbox, cutoff: date) -> KnownFiles:
    """Everything up to the cut-off that isn't in quarantine."""
    ledger = workspace.ledger
    inbox.require_whole("closures")
    held = {review.extract for review in quarantined(ledger)}
    extracts = _newest_by_date([f for f in inbox.of("extract") if f.as_of <= cutoff and f.id not in held])
    lists = {day: listed.extract for day, listed in standing_lists(ledger).items()}
    relabelled = [file for file in extracts if lists.get(file.as_of, file.id) != file.id]
    passed = [review for review in latest_reviews(ledger) if review.passed and review.as_of <= cutoff]
    return KnownFiles(
        cutoff=cutoff,
        extracts=extracts,
        closures=[file for file in inbox.of("closures") if file.as_of <= cutoff],
        calls=sorted(day for day in lists if day < cutoff or relabelled),
        accepted=sorted(accepted_ids(ledger)),
        relabelled=[file.id for file in relabelled],
        passed={review.as_of: review.passed for review in passed},
        standards=sorted(_files_behind(workspace, {review.champion for review in passed}, every_column=True)),
    )


def validated_before(workspace: Workspace, inbox: Inbox, before: date) -> KnownFiles:
    """The earlier extracts that a cycle or a training has found good. Trends come from these alone."""
    good = _load_valid_ids(workspace)
    earlier = [file for file in inbox.of("extract") if file.as_of < before and file.id in good]
    return KnownFiles(cutoff=before, extracts=_newest_by_date(earlier))


def find_removed_trend_sources(workspace: Workspace, version: Version, as_of: date) -> list[date]:
    """Return the dates of the extracts that the version's trends start from, and that have left the inbox."""
    spans = {int(name.split(":")[1]) for name in version.model.features if name.startswith(TREND_PREFIX)}
    present = workspace.scan().newest_by_date()
    misdated = {each.extract for each in workspace.ledger.all(Withdrawn) if each.true_date != each.as_of}
    hashes = tuple(file.sha256[:12] for file in present.values())
    ids = [each for each in _load_valid_ids(workspace) - misdated if not each.endswith(hashes)]
    dates = {date.fromisoformat(each[:10]) for each in ids}
    removed = {day for day in dates if all(abs(day - other).days > NEAR_DAYS for other in present)}
    return sorted(removed & {extract_before(as_of, months, {*removed, *present}) for months in spans})


def describe_removed_extracts(dates: Sequence[date]) -> str:
    return (
        f"The model's trends need the extracts of {', '.join(map(str, dates))}, which are no longer in "
        "data/inbox, so nobody is scored. Put them back, or take their spans out of features.trend_months "
        "and run `churnwatch train`."
    )


def newest_cutoff(inbox: Inbox) -> date:
    return max(file.as_of for file in (*inbox.of("extract"), *inbox.of("closures")))


def cutoff_for(file: InboxFile, inbox: Inbox) -> date:
    """A cycle that catches up knows only what was known then. The newest also has any later closures."""
    return file.as_of if file.as_of < max(inbox.newest_by_date()) else newest_cutoff(inbox)


def _load_valid_ids(workspace: Workspace) -> set[str]:
    ledger = workspace.ledger
    ids = {review.extract for review in latest_reviews(ledger) if review.verdict != "broken"}
    ids.update(backfill.extract for backfill in ledger.all(Backfill) if backfill.sound)
    return ids | _files_behind(workspace, {challenge.version for challenge in ledger.all(Challenge)})


def _files_behind(workspace: Workspace, versions: set[str | None], *, every_column: bool = False) -> set[str]:
    """With `every_column`, only of the versions that read all that the settings now name."""
    ids, inputs = set[str](), set(workspace.settings.columns.inputs)
    for name in filter(None, versions):
        with suppress(Refused):  # a version that was lost vouches for nothing
            version = open_version(workspace, name)
            if not every_column or inputs <= set(version.spec.columns.inputs):
                ids.update(file.id for file in version.manifest.files if file.kind == "extract")
    return ids


def _newest_by_date(files: list[InboxFile]) -> list[InboxFile]:
    return list(Inbox(files=files).newest_by_date().values())
