"""The API's routes. They run one at a time: the work is short, and holds Python's lock throughout."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, BeforeValidator, Field, field_validator, model_validator

from churnwatch.dates import as_date
from churnwatch.errors import Failed, Refused, discreetly
from churnwatch.keys import KEY
from churnwatch.scoring.explanation import Explanation, NoScore
from churnwatch.scoring.lookup import reasons_in
from churnwatch.scoring.predictor import Predictor
from churnwatch.scoring.records import Cell, rows_of_records
from churnwatch.serving.live import Live
from churnwatch.serving.token import RequireToken

MOST_BYTES = 1_000_000
MOST_ROWS = 1_000
SURROGATE = re.compile(r"[\ud800-\udfff]")


def _day(given: object) -> date:
    try:
        return as_date(str(given))
    except Refused:
        raise ValueError("write it as 2026-03-31, or 2026-03 for the month's end") from None


Day = Annotated[date, BeforeValidator(_day)]


class Posted(BaseModel, extra="forbid"):
    rows: list[dict[str, Cell]] = Field(
        min_length=1, max_length=MOST_ROWS, description="Customers, with the columns of an extract."
    )
    as_of: Day | None = Field(None, description="The day they describe; by default the newest extract's.")
    reasons: bool = Field(False, description="Add reasons and an action, which takes longer.")

    @field_validator("rows", mode="before")
    @classmethod
    def _require_unicode(cls, rows: object) -> object:
        """Refuse a lone surrogate, which JSON allows and UTF-8 cannot encode."""
        if SURROGATE.search(json.dumps(rows, ensure_ascii=False)):
            raise ValueError("text must be valid Unicode")
        return rows

    @model_validator(mode="before")
    @classmethod
    def _bare_rows(cls, body: object) -> object:
        """A list of rows, or one row, will do as well."""
        if isinstance(body, dict) and "rows" not in body:
            return {"rows": [body]}
        return {"rows": body} if isinstance(body, list) else body


class Score(BaseModel):
    customer_id: str | None
    churn_probability: float | None = Field(description="Null for a customer who has been erased.")
    reasons: list[str] | None = None
    action: str | None = None


class Scored(BaseModel):
    model: str
    as_of: date
    scores: list[Score] = Field(description="In the order of the rows.")


class Problem(BaseModel):
    detail: str


def create_app(live: Live, token: str) -> FastAPI:
    problems = {401: "No token", 404: "No score", 413: "Too large", 422: "Unusable", 503: "Nothing to serve"}
    app = FastAPI(
        title="Churnwatch",
        version=version("churnwatch"),
        docs_url=None,  # these pages load scripts from the internet
        redoc_url=None,
        # A span or a log record would hold the path, and so a customer's key.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=MOST_BYTES,
        dependencies=[Depends(HTTPBearer())],
        responses={code: {"model": Problem, "description": text} for code, text in problems.items()},
        exception_handlers={RequestValidationError: _without_values},
    )
    app.add_middleware(RequireToken, token=token, open_path=app.openapi_url)

    @app.get("/customers/{key:path}", operation_id="customer")
    async def customer(key: str, as_of: Day | None = None) -> Explanation:
        """A customer's score and reasons as issued, from the newest scores on or before `as_of`."""
        with _refused_as(503):
            return live.explain(key, as_of)

    @app.post("/score", operation_id="score", response_model_exclude_unset=True)
    async def score(posted: Posted) -> Scored:
        """The champion's scores for the rows. Nothing is recorded, and nobody is checked against opt-outs."""
        with _refused_as(503):
            predictor = live.predictor()
        with _refused_as(422):
            return _score(predictor, posted)

    return app


def _score(predictor: Predictor, posted: Posted) -> Scored:
    version, as_of = predictor.version, posted.as_of or predictor.newest
    rows = rows_of_records(posted.rows, as_of, version, predictor.settings)
    features = predictor.features(rows, as_of)
    keys, probabilities = rows[KEY].to_numpy(object, na_value=None), predictor.predict(features)
    scores = [Score(customer_id=key, churn_probability=p) for key, p in zip(keys, probabilities, strict=True)]
    if posted.reasons:
        for score, words in zip(scores, predictor.reasons(features).to_dict("records"), strict=True):
            score.reasons, score.action = reasons_in(words), words["action"]
    return Scored(model=version.name, as_of=as_of, scores=scores)


@contextmanager
def _refused_as(status: int) -> Iterator[None]:
    """The server would log an error that got through, and its text may quote a customer."""
    try:
        with discreetly():
            yield
    except Refused as refusal:
        raise HTTPException(404 if isinstance(refusal, NoScore) else status, str(refusal)) from None
    except Failed as failure:
        print(f"Error: {failure}", file=sys.stderr)
        raise HTTPException(500, str(failure)) from None


async def _without_values(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer repeats what was sent, and callers log answers."""
    first = error.errors()[0]
    cure = ' Post {"rows": [{"column": value}]} as application/json.' if request.method == "POST" else ""
    return JSONResponse({"detail": f"{'.'.join(map(str, first['loc'][:4]))}: {first['msg']}.{cure}"}, 422)
