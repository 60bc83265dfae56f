"""Keep erased customers, and the accounts that they alone hold, out of all that is read from raw tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.files import Replaced, atomically, fingerprint, pinned, remove, write_text
from churnwatch.keys import KEY, KeyHashes, hash_keys
from churnwatch.settings.params import Settings
from churnwatch.settings.tables import AccountTable, EventTable, LinkTable
from churnwatch.sources.tables.accounts import no_holdings, read_accounts
from churnwatch.sources.tables.deliveries import Delivery, of_table


@dataclass(frozen=True)
class ErasedKeys:
    customers: KeyHashes = field(default_factory=KeyHashes)
    accounts: KeyHashes = field(default_factory=KeyHashes)

    def get_holders(self, table: EventTable) -> KeyHashes:
        return self.customers if table.customer else self.accounts

    def filter_accounts(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Drop the erased accounts. A joint account stays, without its erased holder."""
        rows = rows[~self.accounts.contains(rows["account"])]
        return rows.assign(**{KEY: rows[KEY].mask(self.customers.contains(rows[KEY]))})


def find_erased_keys(
    customers: KeyHashes, deliveries: Sequence[Delivery], inbox: Path, cache: Path, settings: Settings
) -> ErasedKeys:
    """Add the accounts for which no delivery shows any other holder than an erased customer."""
    tables = [
        table for table in (settings.tables.accounts, settings.tables.links) if table and table.customer
    ]
    sources = [(delivery, table) for table in tables for delivery in of_table(deliveries, table)]
    if not (customers and sources):
        return ErasedKeys(customers)
    directory = cache / "erased-accounts"
    paths = [directory / f"{fingerprint(source, customers, settings.input)}.parquet" for source in sources]
    result_path = directory / f"{fingerprint([path.name for path in paths])}.json"
    if not result_path.exists():
        for (delivery, table), path in zip(sources, paths, strict=True):
            if not path.exists():
                with atomically(path) as temporary_path:
                    _read_holders(inbox, delivery, table, customers, settings).to_parquet(temporary_path)
        accounts = {account for path in paths for account in _load_accounts(path, is_erased=True)}
        for path in paths:
            others = _load_accounts(path, is_erased=False)
            accounts -= set(others[others.isin(pd.array(list(accounts), dtype="uint64"))])
        write_text(result_path, json.dumps(sorted(accounts)))
        for path in set(directory.glob("[!.]*")) - {*paths, result_path}:
            remove(path)
    return ErasedKeys(customers, KeyHashes.from_hashes(json.loads(result_path.read_bytes())))


def _read_holders(
    inbox: Path, delivery: Delivery, table: AccountTable | LinkTable, customers: KeyHashes, settings: Settings
) -> pd.DataFrame:
    """Return the hash of each row's account, and whether its holder is erased."""
    try:
        with pinned(inbox / delivery.name, delivery.sha256) as path:
            rows = read_accounts(path, table, settings.input).dropna(subset=KEY)
    except Replaced:
        raise
    except Refused:  # the month-ends that need the file report it
        rows = no_holdings()
    return pd.DataFrame({"account": hash_keys(rows["account"]), "is_erased": customers.contains(rows[KEY])})


def _load_accounts(path: Path, *, is_erased: bool) -> pd.Series:
    holders = pd.read_parquet(path)
    return holders["account"][holders["is_erased"] == is_erased]
