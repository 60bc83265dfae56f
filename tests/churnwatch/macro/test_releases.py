import json
from datetime import date

import pandas as pd

from churnwatch.macro import cut_macro
from churnwatch.macro.releases import first_releases


def test_a_cut_holds_what_was_known_on_its_day(refresh):
    table, _ = refresh()
    assert cut_macro(table, date(2026, 2, 5))["value"].tolist() == [3.5, 4.0]
    assert cut_macro(table, date(2026, 2, 6))["value"].tolist() == [3.5, 4.0, 4.1]
    assert (
        cut_macro(table[::-1], date(2026, 2, 5)).to_parquet()
        == cut_macro(table[:2], date(2026, 2, 5)).to_parquet()
    )


def test_a_recorded_reply_keeps_its_release_dates(real_data):
    reply = json.loads((real_data / "fred-replies" / "GDP_alfred_initial_release.json").read_text())
    observed = pd.DataFrame(reply["observations"]).query("value != '.'")
    table = first_releases("GDP", observed, lag_days=120)
    assert table["known_from"].astype(str).tolist() == observed["realtime_start"].tolist()
