"""The customers whom `prune --customer` erased, as hashes of their keys. No reader passes their rows on."""

import json
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.files import write_text
from churnwatch.keys import KeyHashes, hash_keys
from churnwatch.store.records import ErasureStarted
from churnwatch.workspace import Workspace


def load_erasures(workspace: Workspace) -> KeyHashes:
    if (path := _get_path(workspace)).exists():
        return KeyHashes.from_hashes(json.loads(path.read_bytes()))
    if workspace.ledger.last(ErasureStarted):
        raise Refused(f"The store has lost its record of erased customers. Restore {path} from a backup.")
    return KeyHashes()


def add_erasures(workspace: Workspace, keys: pd.Series) -> None:
    _save(workspace, {*load_erasures(workspace).hashes, *hash_keys(keys).tolist()})


def lift_erasures(workspace: Workspace, keys: pd.Series) -> None:
    if (erasures := load_erasures(workspace)).contains(keys).any():
        _save(workspace, set(erasures.hashes) - set(hash_keys(keys).tolist()))


def _save(workspace: Workspace, hashes: set[int]) -> None:
    write_text(_get_path(workspace), json.dumps(sorted(hashes)))


def _get_path(workspace: Workspace) -> Path:
    return workspace.store / "erasures.json"
