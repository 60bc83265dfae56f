import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from churnwatch.settings.drift import DriftSettings
from monitoring.drift import Drift, DriftTest
from monitoring.drift.verdict import Compared
from monitoring.validation import learn_contract

MARKUP = "</script><b>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page_file(reference, extract, tmp_path):
    def dressed(frame):
        frame = frame.assign(Country=frame.Country.cat.rename_categories({"Spain": MARKUP}), Secret="hidden")
        frame["Branch"] = pd.Categorical(np.where(frame.index < 5, "Smithson", frame.Branch))
        frame.loc[0, "Income"] = 987654321.0
        return frame.rename(columns={"Age": MARKUP, "Score": "prediction", "Tenure": "target"})

    before, after = dressed(reference), dressed(extract)
    contract = learn_contract(before, before.select_dtypes("number"), before.select_dtypes("category"))
    path = tmp_path / "evidently.html"
    risks = reference.Age / 200, extract.Age / 100
    compared = DriftTest(contract, {MARKUP: 1}, DriftSettings()).run(before, after, risks)
    path.write_text(compared.page(), encoding="utf-8")
    return path


def test_the_page_holds_no_rare_label_extreme_value_or_other_column(page_file):
    text = page_file.read_text(encoding="utf-8")
    assert "Germany" in text
    assert not [private for private in ("Smithson", "987654321", "Secret") if private in text]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_markup_stays_text_and_nothing_is_fetched(page_file):
    requests, errors = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(page_file.as_uri())
        page.get_by_text(f"Drift in column '{MARKUP}'").wait_for()
        assert page.get_by_role("heading", name="Verdict: drift").count() == 1
        assert page.get_by_text("Data drift detected").count() == 1
        assert page.get_by_text("Data drift not detected").count() == 8
        page.locator(".xtick").filter(has_text=MARKUP).first.wait_for()
        assert page.locator("b").count() == 0
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [page_file.as_uri()]


def test_too_few_rows_give_a_page_that_says_so():
    assert "too few rows" in Compared(Drift(verdict="too_few_rows")).page()
