import numpy as np
import pandas as pd

from churnwatch.scoring.scores_csv import write_scores
from tests.workspaces import customers


def test_a_cycles_scores_say_when_and_by_what_and_the_listed_why(site):
    site.set(compute={"partition_rows": 700}).drop("2026-02", customers(1))
    (cycle,) = site.run()
    scores, calls = (site.table(path).set_index("customer_id") for path in (cycle.scores, cycle.call_list))
    assert (site.root / cycle.scores).read_text().startswith("customer_id,churn_probability,as_of,model,")
    assert (len(scores), set(scores["as_of"]), set(scores["model"])) == (3000, {"2026-02-28"}, {"v1"})
    shared = ["risk_tier", "customer_value", "reason_1", "reason_2", "reason_3"]
    pd.testing.assert_frame_equal(scores.loc[calls.index, shared], calls[shared])
    assert scores.drop(calls.index)["reason_1"].isna().all()


def test_text_stays_text_and_is_quoted_only_where_it_must_be(tmp_path):
    write_scores(pd.Series(["007", "=1+1", 'a,"b', "x\ny", None]), np.full(5, 0.25), tmp_path / "scores.csv")
    lines = [
        "customer_id,churn_probability",
        "007,0.25",
        "'=1+1,0.25",
        '"a,""b",0.25',
        '"x\ny",0.25',
        ",0.25",
    ]
    assert (tmp_path / "scores.csv").read_text() == "\n".join(lines) + "\n"


def test_a_late_closure_takes_its_customer_out_until_it_is_corrected(site):
    site.drop("2026-02", customers(1))
    (cycle,) = site.run()
    scores = site.table(cycle.scores)
    safest, other = scores.nsmallest(2, "churn_probability")["customer_id"]
    for key, day, missing in [(safest, "2026-02-10", {safest}), (other, "2026-03-02", set())]:
        site.drop("closures_2026-03-02.csv", pd.DataFrame({"Client No": [key], "closed_on": [day]}))
        site.run()
        assert set(scores["customer_id"]) - set(site.table(cycle.scores)["customer_id"]) == missing
