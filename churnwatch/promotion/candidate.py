"""DVC's candidate: what it was trained on, and storing it as a version."""

from churnwatch.files import file_hash, fingerprint
from churnwatch.history.known_files import KnownFiles, cutoff_for, files_known_on
from churnwatch.history.loading import load_history
from churnwatch.history.snapshot import read_validated
from churnwatch.labels.digests import digest_leavers
from churnwatch.runtime.provenance import library_versions
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import Attempt
from churnwatch.store.records import setup_of
from churnwatch.store.versions import Manifest, Version, store_version
from churnwatch.workspace import Workspace

TRAINING_SECTIONS = {
    *("columns", "input", "tables", "labels", "history"),
    *("features", "macro", "training", "validation"),
}
VERSION_FILES = (
    "training/spec.json",
    "training/contract.json",
    "training/expectations.json",
    "training/reference.parquet",
    "evaluation.json",
)


def candidate_fingerprint(workspace: Workspace) -> str:
    outputs = [workspace.pipeline / "training" / name for name in ("table.parquet", "spec.json")]
    outputs += sorted(path for path in (workspace.pipeline / "candidate").rglob("*") if path.is_file())
    return fingerprint([file_hash(path) for path in outputs])


def attempt_for(workspace: Workspace, file: InboxFile) -> Attempt:
    """What a training in this extract's cycle would have to work with."""
    inbox = workspace.scan()
    return describe_attempt(workspace, files_known_on(workspace, inbox, cutoff_for(file, inbox)))


def describe_attempt(workspace: Workspace, known: KnownFiles) -> Attempt:
    history = load_history(workspace, known, workspace.settings.columns)
    labelled = {file.as_of: file.sha256 for file in known.extracts if history.has_labels(file.as_of)}
    return Attempt(
        cutoff=known.cutoff,
        labelled=labelled,
        leavers=digest_leavers(history.closures, labelled, history.labels),
        settings=fingerprint(
            workspace.settings.model_dump(include=TRAINING_SECTIONS), *workspace.hash_expectations()
        ),
    )


def store_candidate(workspace: Workspace) -> Version:
    validated, candidate = read_validated(workspace), workspace.pipeline / "candidate"
    known, settings = validated.pinned, workspace.settings
    files = {str(path.relative_to(candidate)): path for path in candidate.rglob("*") if path.is_file()}
    files |= {name.rpartition("/")[2]: workspace.pipeline / name for name in VERSION_FILES}
    manifest = Manifest(
        cutoff=known.cutoff,
        files=known.extracts + known.closures,
        left_out=validated.left_out,
        labelled=load_history(workspace, known, settings.columns).labelled_dates(),
        notes=validated.notes,
        simulated=setup_of(workspace.ledger).simulated,
        settings=settings.model_dump(mode="json", include=TRAINING_SECTIONS, exclude={"input": {"query"}}),
        code=fingerprint([path.read_text() for path in sorted((workspace.pipeline / "code").iterdir())]),
        libraries=library_versions(),
        hashes={name: file_hash(files[name]) for name in sorted(files)},
    )
    return store_version(workspace, files, manifest)
