"""Which broken extract a person means, and what later extracts may inherit from it."""

from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.records import Finding, quarantined
from churnwatch.workspace import Workspace
from monitoring.validation.anonymous import without_rare_values
from monitoring.validation.contract import Contract
from monitoring.validation.inspector import Inspector
from monitoring.validation.structure import FATAL

# And of no later extract.
OF_THE_FILE = {"keys", "label", "repeat", "row_fall", "vanished", "expectation", "events"}


def find_broken(workspace: Workspace, which: str | None) -> tuple[InboxFile, list[Finding]]:
    """One in quarantine, or else one that had no cycle and that training leaves out."""
    files = list(workspace.scan().newest_by_date().values())
    held = {review.extract: review.findings for review in quarantined(workspace.ledger)}
    meant = [f for f in files if not which or str(f.as_of).startswith(which) or f.name == Path(which).name]
    broken = {file: held[file.id] for file in meant if file.id in held}
    if meant and not broken:
        history = Inspector(workspace).history_until(files[-1])
        broken = {file: found.faults for file, found in history.items() if found.faults and file in meant}
    if not broken:
        names = ", ".join(file.name for file in files if file.id in held) or "nothing"
        raise Refused(f"No such extract is in quarantine. It holds: {names}.")
    file, faults = broken.popitem()
    if fatal := [fault.cause for fault in faults if fault.kind in FATAL]:
        raise Refused(f"{file.name} can't be scored as it is, so it can't be accepted. {' '.join(fatal)}")
    return file, faults


def changed_contract(workspace: Workspace, file: InboxFile, faults: list[Finding]) -> str | None:
    """So that later extracts like it pass. An old extract that is let into training sets no example."""
    in_quarantine = any(review.extract == file.id for review in quarantined(workspace.ledger))
    is_newest = file.as_of == max(workspace.scan().newest_by_date())
    if all(fault.kind in OF_THE_FILE for fault in faults) or not (in_quarantine or is_newest):
        return None
    columns = Inspector(workspace).columns
    sample = cached_extract(workspace, file, columns).sample()
    return without_rare_values(Contract.of(sample, columns)).model_dump_json()
