import pandas as pd
import pytest

from churnwatch.errors import Refused
from tasks.check import check_file, score_file
from tests.workspaces import Site, customers


@pytest.fixture
def scored(site, tmp_path):
    def score(frame, **options):
        frame.to_csv(tmp_path / "in.csv", index=False, **options)
        score_file(site.workspace, tmp_path / "in.csv", None, tmp_path / "out.csv")
        return pd.read_csv(tmp_path / "out.csv", dtype={"customer_id": str})

    return score


def test_a_customer_scores_the_same_alone_and_in_a_batch(scored):
    frame = customers(1, 400)
    assert scored(frame[7:8]).iloc[0].tolist() == scored(frame).iloc[7].tolist()


def test_a_resaved_file_gives_the_same_scores(scored):
    frame = customers(1, 400)
    resaved = frame.assign(Region=frame["Region"].str.upper()).rename(columns=str.lower).iloc[:, ::-1]
    pd.testing.assert_frame_equal(scored(resaved, sep=";", decimal=",", encoding="utf-16"), scored(frame))


def test_a_key_that_looks_like_a_formula_stays_text(scored):
    frame = customers(1, 3).assign(**{"Client No": ["=1+1", "a,b", "007"]})
    assert scored(frame)["customer_id"].tolist() == ["'=1+1", "a,b", "007"]


def test_a_broken_file_is_not_scored(scored, tmp_path):
    with pytest.raises(Refused, match="Balance"):
        scored(customers(1).assign(Balance=None))
    assert not (tmp_path / "out.csv").exists()


def test_scores_never_overwrite_their_input(site):
    path = site.drop("2026-02", customers(1))
    with pytest.raises(Refused, match="other than the input"):
        score_file(site.workspace, path, None, path)


def test_check_names_columns_as_the_file_spells_them_and_changes_nothing(site, tmp_path):
    def state():
        return {path: path.read_bytes() for path in site.root.rglob("*") if path.is_file()}

    before = state()
    customers(1, older=15).rename(columns=str.upper).to_csv(tmp_path / "older_2026-02.csv", index=False)
    checked = check_file(site.workspace, tmp_path / "older_2026-02.csv", None)
    assert (checked.verdict, checked.findings[0].columns) == ("drift", ["AGE"])
    assert state() == before


def test_twenty_rows_are_too_few_to_compare_but_are_scored(site, scored, tmp_path):
    assert len(scored(customers(1, 20))) == 20
    assert check_file(site.workspace, tmp_path / "in.csv", None).verdict == "too_few_rows"


def test_the_retail_file_as_others_saved_it(unorchestrated, real_data, tmp_path):
    site = Site.init(tmp_path, real_data / "Churn_Modelling.csv")
    site.train()
    later = real_data / "as-saved" / "cm_unlabelled_1000.csv"
    assert check_file(site.workspace, later, None).verdict == "stable"
    assert score_file(site.workspace, later, None, tmp_path / "out.csv")[0] == 1000


@pytest.mark.parametrize("name", ["cm_snake_case.csv", "cm_resaved.csv", "cm_missing_tenure.csv"])
def test_resaved_retail_files_train_and_score(unorchestrated, real_data, tmp_path, name):
    site = Site.init(tmp_path, real_data / "as-saved" / name, training={"families": ["boosting"]})
    assert site.train().roc_auc > 0.83
    assert len(site.workspace.settings.columns.numbers) == 8
    rows, notes = score_file(site.workspace, real_data / "as-saved" / name, None, tmp_path / "out.csv")
    assert rows == pd.read_csv(tmp_path / "out.csv")["churn_probability"].count() == 10_000
    assert ("Rows without a label, left out of training: 1." in notes) == (name == "cm_resaved.csv")


def test_the_card_file_as_others_saved_it(unorchestrated, real_data, tmp_path):
    site = Site.init(tmp_path, real_data / "BankChurners.csv")
    site.train()
    for name, path in {"clean": "BankChurners.csv", "resaved": "as-saved/bc_excel_resaved.csv"}.items():
        score_file(site.workspace, real_data / path, None, tmp_path / name)
    assert (tmp_path / "clean").read_bytes() == (tmp_path / "resaved").read_bytes()
    mangled = check_file(site.workspace, real_data / "as-saved" / "bc_locale_mangled.csv", None)
    assert mangled.verdict == "broken"
    named = {column for finding in mangled.findings for column in finding.columns}
    assert named == {"Total_Amt_Chng_Q4_Q1", "Total_Ct_Chng_Q4_Q1", "Avg_Utilization_Ratio"}
