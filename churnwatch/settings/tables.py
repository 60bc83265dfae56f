"""A bank's raw tables: what their columns are for, how they join, and what leaving means."""

from datetime import date
from typing import Literal, Self

from pydantic import ConfigDict, model_validator

from churnwatch.settings.section import Section

Churn = Literal["closed", "dormant", "either"]


class RawTable(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str  # how its files' names start
    query: str | None = None


class EventTable(RawTable):
    customer: str | None = None
    account: str | None = None
    time: str
    amount: str | None = None
    in_and_out: bool = False  # whether the amounts' signs, or `outgoing`, tell money in from money out
    id: str | None = None
    kind: tuple[str, ...] = ()
    followed: tuple[str, ...] = ()  # kinds with features of their own
    by_bank: tuple[str, ...] = ()  # kinds that aren't the customer's own activity
    outgoing: tuple[str, ...] = ()  # kinds that are money out, though their amounts have no sign
    activity: bool = True
    extra: tuple[str, ...] = ()  # more columns for features in SQL

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if bool(self.customer) == bool(self.account):
            raise ValueError("name either the customer's column or the account's")
        return self

    @property
    def holder(self) -> str:
        return str(self.customer or self.account)


class AccountTable(RawTable):
    account: str
    customer: str | None = None
    product: str | None = None
    opened: str | None = None
    closed: str | None = None
    reason: str | None = None
    balance: str | None = None


class LinkTable(RawTable):
    account: str
    customer: str


class CustomerTable(RawTable):
    customer: str
    born: str | None = None
    joined: str | None = None


class TableSettings(Section):
    """With no `events`, the workspace works from extracts. The first event table is the main one."""

    events: tuple[EventTable, ...] = ()
    accounts: AccountTable | None = None
    links: LinkTable | None = None
    customers: CustomerTable | None = None
    since: date | None = None
    churn: Churn = "dormant"
    main_products: tuple[str, ...] = ()
    features: dict[str, str] = {}

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if not self.events:
            return self
        accounts = self.accounts  # may be the customer table too
        names = [table.name for table in (*self.events, self.links, self.customers or accounts) if table]
        problems = {
            "give each table a name of its own": len(set(names)) < len(names),
            "since must be a day in the first month of the events": not self.since,
            "at least one event table must count as activity": not any(t.activity for t in self.events),
            "links need accounts": self.links and not accounts,
            "accounts need their customer's column, or links": accounts
            and not (accounts.customer or self.links),
            "events that are keyed by account need accounts": not accounts
            and any(table.account for table in self.events),
            f"churn: {self.churn} needs the accounts' closing date": self.churn != "dormant"
            and not (accounts and accounts.closed),
            "main_products need the accounts' product": self.main_products
            and not (accounts and accounts.product),
        }
        if found := [problem for problem, holds in problems.items() if holds]:
            raise ValueError("; ".join(found))
        return self

    @property
    def all(self) -> list[RawTable]:
        return [table for table in (*self.events, self.accounts, self.links, self.customers) if table]
