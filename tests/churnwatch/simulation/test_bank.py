from datetime import date

import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

from churnwatch.simulation import Bank, Scenario


def run(bank, months):
    for _ in range(months):
        bank.advance()
    return bank


def leavers(bank):
    closures = bank.closures()
    return set(closures.loc[closures["reason"] == "customer request", "customer_id"])


def largest_shift(before, after):
    return max(
        ks_2samp(before[column].dropna(), after[column].dropna(), method="asymp").statistic
        for column in before.select_dtypes("number")
    )


def test_the_same_seed_gives_the_same_bank():
    first, second, other = (run(Bank(300, seed), 2).extract() for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first, second)
    assert not first.equals(other)


def test_whoever_is_missing_from_the_next_extract_closed_in_between():
    bank = Bank(2000, start="2024-01-15")
    before = bank.extract()
    closures = run(bank, 1).closures()
    gone = set(before["customer_id"]) - set(bank.extract()["customer_id"])
    assert bank.as_of == date(2024, 2, 29)
    assert before["customer_id"].str.fullmatch(r"0\d{8}").all()
    assert gone == set(closures.loc[closures["closed_on"].between("2024-02-01", "2024-02-29"), "customer_id"])


def test_true_risk_is_true_and_the_population_stands_still():
    bank = Bank(20_000)
    first, risk = bank.extract(), bank.true_risk()
    left = pd.Series(risk.index.isin(leavers(run(bank, 6))), risk.index)
    assert list(risk.index) == list(first["customer_id"])
    assert 0.08 < left.mean() < 0.10
    for _, group in risk.groupby(pd.qcut(risk, [0, 0.5, 0.9, 1])):
        assert left[group.index].mean() == pytest.approx(group.mean(), rel=0.15)
    assert largest_shift(first, run(bank, 18).extract()) < 0.02


def test_calls_save_the_stated_share_of_those_who_would_have_left():
    alone, calling = Bank(10_000), Bank(10_000)
    keys = alone.extract()["customer_id"]
    calling.call(keys)
    would_leave, did_leave = (leavers(run(bank, 6)) & set(keys) for bank in (alone, calling))
    assert did_leave < would_leave
    assert would_leave - did_leave == set(calling.saves()["customer_id"])
    assert len(calling.saves()) / len(would_leave) == pytest.approx(0.3, abs=0.04)


def test_new_joiners_shift_the_population():
    bank = Bank(3000, scenario=Scenario(new_joiners=1))
    assert largest_shift(bank.extract(), run(bank, 4).extract()) > 0.2


def test_new_reasons_change_who_leaves_but_not_the_columns():
    old, new = Bank(5000), Bank(5000, scenario=Scenario(new_reasons=1))
    first, risk = new.extract(), old.true_risk()
    assert roc_auc_score(risk.index.isin(leavers(run(old, 6))), risk) > 0.8
    assert roc_auc_score(risk.index.isin(leavers(run(new, 6))), risk) < 0.65
    assert largest_shift(first, new.extract()) < 0.05


def test_a_rate_shock_shows_in_the_series_and_sends_savers_away():
    calm, shocked = run(Bank(2000), 4), run(Bank(2000, scenario=Scenario(rate_shock=2)), 4)
    gap = shocked.macro()["DFF"] - calm.macro()["DFF"]
    assert (gap[:"2022-02-28"] == 0).all()
    assert gap.iloc[-1] == pytest.approx(3.5, abs=0.02)
    assert shocked.true_risk().mean() > 1.15 * calm.true_risk().mean()


def test_random_churn_is_the_same_for_everyone():
    assert Bank(1000, scenario=Scenario(random_churn=True)).true_risk().std() < 0.002
