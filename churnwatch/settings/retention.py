"""What a customer is worth, what a call costs and achieves, and who goes on the list."""

from typing import Literal, Self

from pydantic import ConfigDict, Field, NonNegativeInt, model_validator

from churnwatch.settings.section import Section

NO_OFFER = "no offer"


class Bounds(Section):
    at_least: float | None = None
    at_most: float | None = None


class Offer(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    cost: float = Field(0, ge=0)  # on average, each time it is made, on top of the call
    only: dict[str, Bounds | tuple[str, ...]] = {}  # a column, and the bounds or values that may get it


class RetentionSettings(Section):
    # A column called 2024 is text however YAML reads it.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    capacity: int = Field(500, ge=0, le=1_000_000)  # calls on each list
    budget: float | None = Field(None, ge=0)  # the most that one list's calls may cost
    contact_cost: float = Field(10, ge=0)  # of one call, in the currency of the extract
    save_rate: float = Field(0.3, gt=0, le=1)  # the share of would-be leavers whom a call keeps
    value_column: str | None = None  # a customer's whole future value; replaces the margin on balance
    margin: float = Field(0.02, ge=0, le=1)  # earned each year on the balance
    base_value: float = Field(100, ge=0)  # earned each year from any customer
    lifetime_years: int = Field(5, ge=1, le=50)  # how long a saved customer stays
    discount_rate: float = Field(0.1, ge=0, le=1)  # a year
    cool_off_days: int = Field(90, ge=0, le=3650)  # nobody is listed again within these
    control_share: float = Field(0.1, ge=0, le=0.5)  # held back at random, to measure what calls achieve
    medium_risk: float = Field(0.15, gt=0, lt=1)  # the probability where this tier starts
    high_risk: float = Field(0.3, gt=0, lt=1)  # the probability where this tier starts
    carry: tuple[str, ...] = ()  # columns of the extract to copy to the list
    # A column, or a word in its name, and what to do when that column is a reason.
    actions: dict[str, str] = {
        "inactive": "Reactivate the dormant account",
        "active": "Check that the account is still in use",
        "transactions": "Ask how the account is being used",
        "products": "Review the products held",
        "complaints": "Follow up on service and complaints",
        "balance": "Review savings and rates",
    }
    default_action: str = "Make a personal call"  # when no reason has an action
    offers: dict[str, Offer] = Field({}, max_length=12)  # by name; one is drawn for each customer
    outcomes: tuple[str, ...] = Field(("accepted", "declined", "undecided", "leaving"), min_length=1)
    learn: bool = True  # from the control groups: the save rate, and whom each offer moves
    explore_share: float = Field(0.15, ge=0.05, le=1)  # left to chance while uplift ranks the list
    adviser_column: str | None = None  # each of its values gets a list of its own
    adviser_capacity: int | None = Field(None, ge=0)  # calls for each; by default an even share
    adviser_capacities: dict[str, NonNegativeInt] = {}  # for those who take more or fewer
    segment_column: str | None = None  # for the results; by default `segment`, or else the risk tier
    deliver_to: str | None = Field(None, min_length=1)  # a folder that the lists are copied to

    @model_validator(mode="after")
    def _tiers_in_order(self) -> Self:
        if self.medium_risk >= self.high_risk:
            raise ValueError("medium_risk must be below high_risk")
        return self

    @model_validator(mode="after")
    def _campaign_holds_together(self) -> Self:
        if NO_OFFER in self.offers:
            raise ValueError(f"'{NO_OFFER}' is taken: give that offer another name, such as 'plain call'")
        if not self.adviser_column and (self.adviser_capacities or self.adviser_capacity is not None):
            raise ValueError("advisers' capacities need an adviser_column")
        return self

    @property
    def offer_costs(self) -> dict[str, float]:
        """With the call's own cost."""
        costs = {name: offer.cost for name, offer in self.offers.items()} | {NO_OFFER: 0}
        return {name: self.contact_cost + cost for name, cost in costs.items()}

    @property
    def campaign_columns(self) -> dict[str, Literal["number", "category"]]:
        """The extract's columns that decide a customer's offers, adviser and segment, and their kinds."""
        named = dict.fromkeys(filter(None, [self.adviser_column, self.segment_column]))
        conditions = {column: only for offer in self.offers.values() for column, only in offer.only.items()}
        return {
            column: "number" if isinstance(condition, Bounds) else "category"
            for column, condition in (named | conditions).items()
        }

    @property
    def calls(self) -> int:
        """The capacity, or fewer if the budget runs out first."""
        if self.budget is None or self.budget >= self.capacity * self.contact_cost:
            return self.capacity
        return int(round(self.budget / self.contact_cost, 6))  # in floats, 0.3 / 0.1 falls short of 3
