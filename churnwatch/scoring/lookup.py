"""One edition's scores, opened for looking customers up."""

from bisect import bisect_right
from collections.abc import Mapping
from datetime import date
from itertools import accumulate

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, Field

from churnwatch.keys import KEY, PROBABILITY, VALUE
from churnwatch.retention.plan import STATUSES, risk_tiers
from churnwatch.retention.reasons import REASON_COLUMNS, give_reasons, typical_values
from churnwatch.retention.records import ListDetails
from churnwatch.scoring.editions import NO_LIST, SUSPENDED, Edition
from churnwatch.scoring.key_index import KeyIndex
from churnwatch.store.versions import open_version
from churnwatch.workspace import Workspace

CLOSED = "closed"
WHY = STATUSES | {SUSPENDED: "Not listed: the list is suspended until it is known who may be called."}


class Answer(BaseModel):
    customer_id: str
    as_of: date
    model: str
    edition: int | None = Field(None, description="Which list of that date: 1, or more after a replacement.")
    churn_probability: float | None = Field(None, description="Null for a customer who had closed by then.")
    risk_tier: str | None = None
    customer_value: float | None = None
    expected_gain: float | None = None
    rank: int | None = Field(None, description="As issued.")
    status: str = Field(NO_LIST, description='As it stands now. Only "listed" means that a call is wanted.')
    status_as_issued: str = NO_LIST
    why: str = "Not listed: no list was made from this extract."
    reasons: list[str] = []
    action: str | None = None
    contributions: dict[str, float] = {}


def reasons_in(words: Mapping[str, object]) -> list[str]:
    return [text for column in REASON_COLUMNS if isinstance(text := words[column], str) and text]


class Lookup:
    """Its files stay open, so its answers agree with each other while a run replaces them."""

    def __init__(self, workspace: Workspace, edition: Edition) -> None:
        scores = edition.scores
        self.edition, self.settings = edition, workspace.settings.retention
        self.version = open_version(workspace, edition.version)
        parts = [pq.ParquetFile(part) for part in scores.parts]
        self.index = KeyIndex(pa.concat_tables(part.read([KEY]) for part in parts)[KEY].to_pandas())
        self.groups = [(part, group) for part in parts for group in range(part.num_row_groups)]
        sizes = (part.metadata.row_group(group).num_rows for part, group in self.groups)
        self.starts = list(accumulate(sizes, initial=0))
        self.closed = scores.read_closed()
        self.closed_index = KeyIndex(self.closed[KEY])
        self.closed_late = KeyIndex(edition.read_closed_late())
        if listed := edition.listed:
            self.plan, self.given = pd.read_parquet(scores.plan), pd.read_parquet(scores.reasons)
            self.statuses = edition.statuses()["status"]
            details = workspace.ledger.all(ListDetails, as_of=edition.as_of)
            self.typical = [details[0], *(each for each in details if each.at <= listed.at)][-1].typical
        else:
            self.given = pd.DataFrame()
            self.typical = typical_values(parts[0].read_row_group(0, self.version.model.features).to_pandas())

    def find(self, customer: str) -> Answer | None:
        key = pd.Series([customer.strip()], dtype="str")
        for place in self.index.places(key):
            answer = self._scored(place)
            if answer.status != CLOSED and self.closed_late.places(key):
                answer.status, answer.why = CLOSED, WHY[CLOSED]
            return answer
        for place in self.closed_index.places(key):
            closed = self.closed.iloc[place]
            answer = self._answer(closed[KEY])
            answer.status = answer.status_as_issued = CLOSED
            answer.why = f"Not scored or listed: closed on {closed['closed_on']:%Y-%m-%d}."
            return answer
        return None

    def _answer(self, customer: str) -> Answer:
        edition = self.edition
        number = edition.listed.edition if edition.listed else None
        return Answer(customer_id=customer, as_of=edition.as_of, model=edition.version, edition=number)

    def _scored(self, place: int) -> Answer:
        row, model = self._row(place), self.version.model
        contributions = model.explain(row)
        if place in self.given.index:
            reasons = self.given.loc[place]
        else:
            columns = self.version.spec.columns
            reasons = give_reasons(row, contributions, self.typical, columns, self.settings).iloc[0]
        answer = self._answer(row[KEY].iloc[0])
        answer.churn_probability, answer.customer_value = row[PROBABILITY].item(), row[VALUE].item()
        answer.reasons, answer.action = reasons_in(reasons.to_dict()), reasons["action"]
        answer.contributions = contributions.iloc[0].sort_values(ascending=False).to_dict()
        if self.edition.listed:
            self._add_plan(answer, place)
        else:
            answer.risk_tier = risk_tiers(row[PROBABILITY].to_numpy(), self.settings)[0]
        return answer

    def _add_plan(self, answer: Answer, place: int) -> None:
        planned = self.plan.iloc[place]
        answer.status, answer.status_as_issued = self.statuses.iloc[place], planned["status"]
        answer.risk_tier, answer.expected_gain = planned["risk_tier"], float(planned["expected_gain"])
        answer.rank = None if pd.isna(planned["rank"]) else int(planned["rank"])
        answer.why = WHY[answer.status]
        if answer.status != answer.status_as_issued:
            cause = answer.why.removeprefix("Not listed: ")
            answer.why = f"Listed at first, and taken off since: {cause}"

    def _row(self, place: int) -> pd.DataFrame:
        number = bisect_right(self.starts, place) - 1
        part, group = self.groups[number]
        rows = part.read_row_group(group, use_threads=False)
        return rows.slice(place - self.starts[number], 1).to_pandas(use_threads=False)
