import sqlite3
from contextlib import closing

import pytest

from churnwatch.errors import Refused
from churnwatch.store.ledger import STORE_FORMAT, Ledger
from churnwatch.store.records import Setup


def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    ledger = Ledger(tmp_path / "ledger.sqlite")
    ledger.add(Setup())
    with closing(sqlite3.connect(ledger.path)) as database:
        database.execute(f"pragma user_version = {STORE_FORMAT + 1}")
    before = ledger.path.read_bytes()
    for use in (lambda: ledger.all(Setup), lambda: ledger.add(Setup())):
        with pytest.raises(Refused, match="newer Churnwatch"):
            use()
    assert ledger.path.read_bytes() == before
