import pandas as pd

from churnwatch.simulation import Bank, Scenario, write_macro, write_month


def deliver(scenario, inbox, months):
    bank, names = Bank(300, scenario=scenario), []
    for _ in range(months):
        names.append([path.name for path in write_month(bank, inbox)])
        bank.advance()
    return names


def test_a_late_month_arrives_unchanged_with_the_next(tmp_path):
    deliver(Scenario(), tmp_path / "prompt", 3)
    names = deliver(Scenario(late=1), tmp_path / "late", 3)
    assert names[0] == ["simulated_customers_2022-01-31.csv", "closures_simulated_2022-01-31.csv"]
    assert [len(month) for month in names] == [2, 0, 4]
    for path in (tmp_path / "prompt").iterdir():
        assert path.read_bytes() == (tmp_path / "late" / path.name).read_bytes()


def test_each_broken_extract_has_its_own_fault(tmp_path):
    deliver(Scenario(broken=(1, 2, 3)), tmp_path, 4)
    good, cents, empty, short = (pd.read_csv(path) for path in sorted(tmp_path.glob("simulated_*")))
    assert cents["balance"].median() > 50 * good["balance"].median()
    assert empty["monthly_transactions"].isna().all()
    assert set(good) - set(short) == {"products"}


def test_macro_series_cover_the_longest_tenure_and_are_never_revised(tmp_path):
    bank = Bank(2000)
    write_macro(bank, tmp_path / "then")
    joined = pd.Timestamp(bank.as_of) - pd.DateOffset(months=int(bank.extract()["tenure_months"].max()) + 3)
    bank.advance()
    write_macro(bank, tmp_path / "now")
    for name in ("CUUR0000SA0R", "DFF", "HOUST", "MPRIME", "UNRATE"):
        then, now = (tmp_path / folder / f"{name}.csv" for folder in ("then", "now"))
        assert now.read_text().startswith(then.read_text())
        assert pd.read_csv(then, parse_dates=["date"])["date"].min() < joined
