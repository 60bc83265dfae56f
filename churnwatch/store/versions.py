"""A model version: one folder with everything that its scores depend on."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, JsonValue, ValidationError

from churnwatch.errors import Refused
from churnwatch.features.spec import FeatureSpec
from churnwatch.files import atomically, file_hash
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import Challenge, champion_name, standing_challenges
from churnwatch.store.ledger import Entry
from churnwatch.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

    from churnwatch.evaluation.summary import Evaluation
    from churnwatch.models import ChurnModel


MANIFEST = "manifest.json"
REFERENCE = "reference.parquet"


class Lost(Refused):
    """A version's files are gone or damaged."""


class Numbered(Entry):
    """Recorded before a version's folder is written, so that the ledger knows one that a kill leaves."""

    kind = "numbered"
    version: str


class Manifest(BaseModel, defer_build=True):
    cutoff: date
    files: list[InboxFile]
    left_out: dict[str, list[str]]  # broken extracts by name, with the causes
    labelled: list[date]
    notes: list[str]
    simulated: bool
    settings: dict[str, JsonValue]
    code: str
    libraries: dict[str, str]
    hashes: dict[str, str]  # of the version's own files
    previous_hashes: dict[str, str] = {}  # of files that `prune` is replacing


@dataclass(frozen=True)
class Version:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def manifest(self) -> Manifest:
        try:
            return Manifest.model_validate_json((self.folder / MANIFEST).read_bytes())
        except FileNotFoundError, NotADirectoryError, ValidationError:
            raise self._lost(f"{MANIFEST} is missing or can't be read") from None

    @cached_property
    def spec(self) -> FeatureSpec:
        return FeatureSpec.model_validate_json(self.read("spec.json"))

    @cached_property
    def model(self) -> ChurnModel:
        from churnwatch.models import load_model

        return load_model(self._checked("model"))

    @cached_property
    def evaluation(self) -> Evaluation:
        from churnwatch.evaluation.summary import Evaluation

        return Evaluation.model_validate_json(self.read("evaluation.json"))

    @cached_property
    def reference(self) -> pd.DataFrame:
        import pandas as pd

        from churnwatch.keys import HASH

        return pd.read_parquet(self._checked(REFERENCE)).drop(
            columns=HASH, errors="ignore"
        )  # only for pruning

    @property
    def has_reference(self) -> bool:
        """Pruning takes it from old versions."""
        return REFERENCE in self.manifest.hashes

    @property
    def is_whole(self) -> bool:
        with suppress(Lost):
            self.require_whole()
            return True
        return False

    def read(self, name: str) -> bytes:
        return self._checked(name).read_bytes()

    def require_whole(self) -> None:
        self._checked(".")

    def _checked(self, part: str) -> Path:
        """The path of a file or folder of the version, once all in it is found to be as it was stored."""
        for name, sha256 in self.manifest.hashes.items():
            if Path(name).is_relative_to(part):
                if not (self.folder / name).is_file():
                    raise self._lost(f"{name} is missing")
                if file_hash(self.folder / name) not in (sha256, self.manifest.previous_hashes.get(name)):
                    raise self._lost(f"{name} has changed")
        return self.folder / part

    def _lost(self, cause: str) -> Lost:
        return Lost(f"Model {self.name} is damaged: {cause}. Restore {self.folder} from a backup.")


def store_version(workspace: Workspace, files: Mapping[str, Path], manifest: Manifest) -> Version:
    """Under the first free number. A folder that a killed run left is reused if the same, and else kept."""
    recorded = {challenge.version for challenge in workspace.ledger.all(Challenge)}
    versions = (open_version(workspace, f"v{number}") for number in count(1))
    version = next(
        each
        for each in versions
        if each.name not in recorded
        and (not each.folder.exists() or (each.is_whole and each.manifest == manifest))
    )
    if not version.folder.exists():
        workspace.ledger.add(Numbered(version=version.name))
        with atomically(version.folder, keep_existing=True) as draft:
            for name, source in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, draft / name)
            (draft / MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
    return version


def open_version(workspace: Workspace, name: str) -> Version:
    return Version(workspace.store / "models" / name)


def require_version(workspace: Workspace, name: str) -> Version:
    if not workspace.ledger.last(Challenge, version=name):
        raise Refused(f"There is no model {name}. `churnwatch status` lists them.")
    return open_version(workspace, name)


def earlier_challenge(workspace: Workspace, fingerprint: str) -> Challenge | None:
    """The challenge in which this candidate became a version, if it has and that version is still there."""
    for challenge in reversed(standing_challenges(workspace.ledger)):
        if challenge.fingerprint == fingerprint and open_version(workspace, str(challenge.version)).is_whole:
            return challenge
    return None


def find_champion(workspace: Workspace) -> Version | None:
    name = champion_name(workspace.ledger)
    return open_version(workspace, name) if name else None


def require_champion(workspace: Workspace) -> Version:
    if champion := find_champion(workspace):
        return champion
    raise Refused(
        "No model is live yet. Run `churnwatch train`; `churnwatch status` says why none went live."
    )
