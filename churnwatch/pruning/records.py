"""The ledger's account of a pruning. It names no customer."""

from datetime import date

from churnwatch.store.ledger import Entry


class Pruning(Entry):
    kind = "pruning"
    before: date | None
    customers: int
    who: str
