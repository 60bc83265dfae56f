import numpy as np
import pytest

from churnwatch.setup.hints import Hints
from monitoring.bank_data import labelled_file
from tasks.profile import write_profile
from tests.workspaces import customers


def test_the_page_escapes_labels_and_shows_nothing_of_one_customer(tmp_path):
    frame = (
        customers(0, labelled=True).replace({"North": "<script>$x$"}).rename(columns={"Logins": "<i>Logins"})
    )
    frame.loc[0, ["Region", "Balance", "Age"]] = ["Tiny village", 987654321.0, np.nan]
    frame.to_csv(tmp_path / "bank.csv", index=False)
    profile = write_profile(labelled_file(tmp_path / "bank.csv", Hints(), None), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert profile.churn == pytest.approx((frame["Left"] == "Yes").mean())
    assert {column.name: column.missing for column in profile.columns if column.missing} == {"Age": 1}
    assert "&lt;script&gt;$x$" in page
    assert "Sex" in {column.name for column in profile.columns}
    for secret in ("<script", "<i>", "Tiny village", "987,654", "Name1", "00000001"):
        assert secret not in page


def test_every_retail_customer_with_four_products_left(real_data, tmp_path):
    bank = labelled_file(real_data / "Churn_Modelling.csv", Hints(), None)
    write_profile(bank, tmp_path / "page.html")
    assert "All 60 customers left where NumOfProducts is 4." in (tmp_path / "page.html").read_text()
