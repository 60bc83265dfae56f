"""Who holds which account, and who the customers are. A later delivery's row takes an earlier one's place."""

from functools import cache
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.keys import KEY, comparable, is_among, positions
from churnwatch.reading import Kind
from churnwatch.settings.input import InputSettings
from churnwatch.settings.tables import AccountTable, LinkTable
from churnwatch.sources.tables.typed import read_whole

ACCOUNT_KINDS: dict[str, Kind] = {
    "account": "key",
    "customer": "key",
    "product": "category",
    "opened": "date",
    "closed": "date",
    "reason": "category",
    "balance": "number",
}
TELLING = 20
STORED = {"key": "str", "category": "str", "date": "datetime64[us]", "number": "float64"}


def read_accounts(path: Path, table: AccountTable | LinkTable, settings: InputSettings) -> pd.DataFrame:
    """With a column for each role, which is empty where the table has none."""
    named = {role: column for role in ACCOUNT_KINDS if (column := getattr(table, role, None))}
    written = read_whole(path, settings, {column: ACCOUNT_KINDS[role] for role, column in named.items()})
    return _with_all_roles(pd.DataFrame({role: written[column] for role, column in named.items()}))


@cache
def no_holdings() -> pd.DataFrame:
    return _with_all_roles(pd.DataFrame())


def read_holdings(path: Path | None) -> pd.DataFrame:
    return pd.read_parquet(path) if path else no_holdings()


def updated(known: pd.DataFrame | None, new: pd.DataFrame, key: str) -> pd.DataFrame:
    """What a dump no longer holds is kept: banks purge their leavers, who are what models learn from."""
    kept = None if known is None else known[~is_among(known[key], new[key])]
    return pd.concat([kept, new], ignore_index=True)


def require_closures_kept(known: pd.DataFrame | None, new: pd.DataFrame, name: str) -> None:
    """A few accounts may reopen. If most do, the export has lost its closing dates."""
    if known is None:
        return
    once_closed = new["closed"][is_among(new["account"], known["account"][known["closed"].notna()])]
    if (reopened := once_closed.isna().sum()) >= max(TELLING, len(once_closed) / 2):
        raise Refused(f"{name} shows {reopened:,} closed accounts as open again. Export their closing dates.")


def holdings(accounts: pd.DataFrame, links: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each account and each of its holders. A joint account's balance is shared among them."""
    held = [accounts]
    if links is not None:
        found = positions(links["account"], accounts["account"])
        held = [accounts, accounts.iloc[found[found >= 0]].assign(**{KEY: links[KEY][found >= 0].array})]
    rows = pd.concat(held, ignore_index=True).dropna(subset=KEY)
    pairs = pd.DataFrame({key: pd.array(comparable(rows[key]), dtype="str") for key in ("account", KEY)})
    rows = rows[~pairs.duplicated(keep="last").to_numpy()].reset_index(drop=True)
    return rows.assign(balance=rows["balance"] / rows.groupby("account")[KEY].transform("size"))


def _with_all_roles(accounts: pd.DataFrame) -> pd.DataFrame:
    types = {role: STORED[kind] for role, kind in ACCOUNT_KINDS.items()}
    accounts = accounts.reindex(columns=list(types)).astype(types).rename(columns={"customer": KEY})
    return accounts.dropna(subset="account")
