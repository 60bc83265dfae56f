import json
from unittest.mock import MagicMock

import pandas as pd
import pytest
from fastapi.testclient import TestClient
from opentelemetry import trace

from churnwatch.promotion.by_hand import approve
from churnwatch.scoring.explanation import explain_customer
from churnwatch.serving.app import MOST_BYTES, MOST_ROWS, create_app
from churnwatch.serving.live import Live
from tasks.prune import prune
from tests.workspaces import Site, customers

ROWS = customers(1, 5).to_dict("records")


def client_of(site):
    return TestClient(create_app(Live(site.workspace), "sesame"), headers={"Authorization": "Bearer sesame"})


@pytest.fixture(scope="module")
def api(live_site):
    return client_of(live_site)


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer sesam", "Basic sesame", "Bearer sésame".encode()])
def test_nothing_is_told_without_the_token(api, given):
    for method, path in [("GET", "/customers/1"), ("POST", "/score"), ("GET", "/unknown")]:
        assert api.request(method, path, headers={"Authorization": given}).status_code == 401


def test_the_description_names_both_routes_and_the_token(api):
    described = api.get("/openapi.json", headers={"Authorization": ""}).json()
    assert set(described["paths"]) == {"/customers/{key}", "/score"}
    assert described["components"]["securitySchemes"]["HTTPBearer"]["scheme"] == "bearer"


def test_a_customer_gets_what_explain_gives(api, live_site):
    for key in ("00000001", "2999", " 17"):
        expected = explain_customer(live_site.workspace, key, None).model_dump(mode="json")
        assert api.get(f"/customers/{key}").json() == expected
    asked = ["nobody", "a/b%00", "", "1?as_of=2020-01-01", "1?as_of=soon"]
    assert [api.get(f"/customers/{path}").status_code for path in asked] == [404, 404, 404, 404, 422]


def test_posted_rows_get_what_the_predictor_gives(api, live_site):
    expected = live_site.workspace.predictor().explain(pd.DataFrame(ROWS))
    scores = expected[["customer_id", "churn_probability"]].to_dict("records")
    assert api.post("/score", json={"rows": ROWS}).json() == {
        "model": "v1",
        "as_of": "2026-01-31",
        "scores": scores,
    }
    assert api.post("/score", json=ROWS).json()["scores"] == scores
    assert (
        api.post("/score", json={name.upper(): str(cell) for name, cell in ROWS[0].items()}).json()["scores"]
        == scores[:1]
    )
    explained = api.post("/score", json={"rows": ROWS, "reasons": True}).json()["scores"]
    assert [[*each["reasons"], ""][0] for each in explained] == expected["reason_1"].tolist()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"rows": []}, "at least 1"),
        ([{}] * (MOST_ROWS + 1), "at most 1000"),
        ({}, "lacks Client No"),
        (ROWS[0] | {"Balance": "marker"}, "Balance must hold numbers"),
        (ROWS[0] | {"Balance": ["marker"]}, "Balance"),
        ({"rows": ROWS, "as_of": "marker"}, "as_of"),
    ],
)
def test_unusable_rows_are_refused_without_their_values(api, body, message):
    answer = api.post("/score", json=body)
    assert (answer.status_code, message in answer.text, "marker" in answer.text) == (422, True, False)


def test_an_oversized_body_is_refused_whether_or_not_it_says_its_size(api):
    for body in (b" " * (MOST_BYTES + 1), iter([b" " * MOST_BYTES, b" "])):
        assert (
            api.post("/score", content=body, headers={"Content-Type": "application/json"}).status_code == 413
        )


def test_a_new_list_an_opt_out_and_a_new_champion_need_no_restart(site):
    api = client_of(site)
    assert (api.get("/customers/100001").status_code, api.post("/score", json=ROWS).json()["model"]) == (
        404,
        "v1",
    )
    site.drop("2026-02", customers(1))
    top = site.table(site.run()[0].call_list)["customer_id"][0]
    assert api.get(f"/customers/{top}").json()["status"] == "listed"
    assert api.get("/customers/1?as_of=2026-01").json()["as_of"] == "2026-01-31"
    site.drop("do_not_contact_2026-02-28.csv", pd.DataFrame({"Client No": [top]}))
    site.run()
    assert api.get(f"/customers/{top}").json()["status"] == "do not contact"

    site.set(training={"parameters": {"logistic": {"strength": 100}}}).train()
    approve(site.workspace, "v2", "A change", None)
    (site.root / "params.yaml").write_text("a slip: [")
    scored = api.post("/score", json=ROWS).json()
    assert (scored["model"], scored["as_of"]) == ("v2", "2026-02-28")


def test_before_there_is_a_model_it_says_so(tmp_path):
    api = client_of(Site.init(tmp_path, customers(0, 500, labelled=True)))
    assert (api.get("/customers/1").status_code, api.post("/score", json=ROWS).status_code) == (404, 503)


@pytest.mark.parametrize("row", [{"Client No": "\ud800"}, {"Region": "\ud800"}, {"\ud800": 1}])
def test_score_lone_surrogate_is_422(api, row):
    body, headers = json.dumps(ROWS[0] | row), {"Content-Type": "application/json"}
    assert api.post("/score", content=body, headers=headers).status_code == 422


def test_api_global_tracer_records_no_span(live_site, monkeypatch):
    provider = MagicMock(spec=trace.TracerProvider)
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    assert client_of(live_site).get("/customers/00000001").status_code == 200
    assert provider.mock_calls == []


def test_score_customer_erased_while_serving_gets_null(site):
    client, body = client_of(site), {"rows": ROWS, "reasons": True}
    first, *others = client.post("/score", json=body).json()["scores"]
    prune(site.workspace, None, [first["customer_id"]], None)
    erased, *remaining = client.post("/score", json=body).json()["scores"]
    assert (erased["churn_probability"], erased["reasons"], remaining) == (None, [], others)
