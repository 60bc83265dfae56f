"""Pin what training may see: a cut-off, the files up to it, and the code."""

from datetime import date

from churnwatch.errors import Refused
from churnwatch.files import fingerprint, write_text
from churnwatch.history.known_files import files_known_on, newest_cutoff
from churnwatch.runtime.provenance import code_fingerprint, library_versions
from churnwatch.sources.tables.deliveries import known_on
from churnwatch.workspace import Workspace
from tasks.stages import STAGES


def run(workspace: Workspace, cutoff: date | None) -> None:
    inbox = workspace.scan()
    if not inbox.of("extract"):
        raise Refused("data/inbox has no extract with a date in its name, such as customers_2026-03-31.csv.")
    cutoff = cutoff or newest_cutoff(inbox)
    write_text(
        workspace.pipeline / "snapshot.json",
        files_known_on(workspace, inbox, cutoff).model_dump_json(indent=1),
    )
    libraries = library_versions()
    # Removing a delivery changes no month-end's hash, but it does change which are valid.
    deliveries = known_on(cutoff, inbox.deliveries, workspace.settings.tables)
    for stage in STAGES:
        code = code_fingerprint(f"{__package__}.{stage}")
        inputs = [*workspace.hash_expectations(), *deliveries] if stage == "validate" else []
        write_text(workspace.pipeline / "code" / stage, fingerprint(code, libraries, *inputs))
