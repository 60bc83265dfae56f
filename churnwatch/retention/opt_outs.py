"""Opt-outs add up, and last until a person lifts them.

They are kept by a hash of the key, so that one outlasts the pruning of its customer.
"""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.errors import Refused
from churnwatch.files import atomically
from churnwatch.keys import hash_keys
from churnwatch.retention.suppression import loosened
from churnwatch.store.erasures import lift_erasures, load_erasures
from churnwatch.store.records import OptIn, OptOutsKept
from churnwatch.workspace import Workspace

TYPES = {"hash": "uint64", "source": "str", "until": "datetime64[us]"}


def opted_out(workspace: Workspace, keys: pd.Series, as_of: date) -> NDArray[np.bool_]:
    kept = _read(workspace)
    binding = kept["hash"][kept["until"].isna() | (kept["until"] >= pd.Timestamp(as_of))]
    is_erased = load_erasures(workspace).contains(
        keys
    )  # they have scores only until a killed prune is repeated
    return is_erased if binding.empty else is_erased | np.asarray(pd.Series(_hashes(keys)).isin(binding))


def keep_opt_outs(workspace: Workspace, source: str, name: str, keys: pd.Series) -> None:
    """`source` is the hash of the file `name`. A file counts once, so that a lifted opt-out stays lifted."""
    if not workspace.ledger.last(OptOutsKept, source=source):
        bar_customers(workspace, keys, name, None)
        workspace.ledger.add(OptOutsKept(source=source, name=name, customers=keys.nunique()))


def bar_customers(workspace: Workspace, keys: pd.Series, source: str, until: date | None) -> None:
    added = pd.DataFrame({"hash": _hashes(keys.dropna()), "source": source, "until": until}).astype(TYPES)
    _write(workspace, pd.concat([_read(workspace), added]).drop_duplicates())


def lift_opt_outs(workspace: Workspace, keys: Sequence[str], file: str | None, who: str, why: str) -> OptIn:
    """Those of the customers, with their erasures, or those that came from one file. They stay, as ended."""
    customers = pd.Series(keys, dtype="str").str.strip()
    kept, named = _read(workspace), _hashes(customers)
    lasting, erased = kept["until"].isna(), set(named[load_erasures(workspace).contains(customers)])
    if unknown := len(set(named) - set(kept["hash"][lasting]) - erased):
        raise Refused(f"{unknown} of these customers have not opted out. Check the keys; nothing was lifted.")
    lifted = lasting & (kept["hash"].isin(named) | (kept["source"] == Path(file or "").name))
    if not (customer_count := len(erased.union(kept["hash"][lifted]))):
        raise Refused("Name customers who have opted out, or with --file a file that opt-outs came from.")
    entry = OptIn(who=who, why=why, customers=customer_count, file=file and Path(file).name)
    workspace.ledger.add(entry)
    kept.loc[lifted, ["source", "until"]] = [f"lifted at {entry.at.isoformat()}", pd.Timestamp(0)]
    _write(workspace, kept)
    lift_erasures(workspace, customers)
    return entry


def _hashes(keys: pd.Series) -> NDArray[np.uint64]:
    return hash_keys(loosened(keys))


def _read(workspace: Workspace) -> pd.DataFrame:
    path = workspace.store / "opt_outs.parquet"
    if path.exists():
        return pd.read_parquet(path)
    if workspace.ledger.last(OptOutsKept):
        raise Refused(f"The store has lost its opt-outs. Restore {path} from a backup.")
    return pd.DataFrame(columns=list(TYPES)).astype(TYPES)


def _write(workspace: Workspace, table: pd.DataFrame) -> None:
    with atomically(workspace.store / "opt_outs.parquet") as draft:
        table.to_parquet(draft, index=False)
