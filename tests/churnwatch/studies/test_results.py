import pytest

from churnwatch.studies.results import COLUMNS, summarise, weigh_claims
from churnwatch.studies.running import Runs
from churnwatch.studies.study import Claim, Study, Variant

A, B, C, ABSENT = (("models", name) for name in "abcd")
STUDY = Study(
    "test",
    "A paper",
    "",
    [Variant(*A, "logistic", published={"accuracy": 0.75})],
    ["accuracy"],
    0.2,
    claims=[Claim("a is best", "accuracy", A, [B, C]), Claim("a beats d", "accuracy", A, [ABSENT])],
)
FIGURES = {A: [0.7, 0.8, 0.9], B: [0.6, 0.8, 0.6], C: [0.8, 0.5, 0.5]}
RUNS = Runs({key: {seed: {"accuracy": x} for seed, x in enumerate(each)} for key, each in FIGURES.items()})


def test_means_spreads_and_published_figures_on_the_papers_data_only():
    table = summarise(STUDY, RUNS, papers_data=True)
    assert list(table) == COLUMNS
    assert table.iloc[0].tolist() == pytest.approx([*A, "accuracy", 0.8, 0.1, 0.75])
    assert table["published"].count() == 1
    assert summarise(STUDY, RUNS, papers_data=False)["published"].isna().all()


def test_a_claim_meets_the_best_rival_of_each_seed_and_a_tie_is_no_win():
    (verdict,) = weigh_claims(STUDY, RUNS)
    assert verdict.leads == pytest.approx([-0.1, 0, 0.3])
    assert verdict.wins == 1
