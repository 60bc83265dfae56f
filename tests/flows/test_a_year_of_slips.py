"""An operator works a simulated bank's extracts for a year, makes slips, and corrects them."""

from datetime import date, timedelta

import pandas as pd
import pytest

from churnwatch.dates import add_months
from churnwatch.history.known_files import files_known_on
from churnwatch.history.loading import load_history
from churnwatch.keys import KEY
from churnwatch.simulation.bank import NOT_CHURN, Bank
from tests.operators import HORIZON, RETENTION, YEARS, Operator
from tests.workspaces import Site

HISTORY = 5


class ExtractOperator(Operator):
    def __init__(self, folder, seed):
        super().__init__(Bank(4000, seed, "2024-01-31"), seed)
        self.extracts, self.closures = {}, {}  # the right files, by date
        self.inbox = folder / "history"
        self.inbox.mkdir()
        for _ in range(HISTORY):
            self.send(self.next_month())
        self.site = Site.init(folder, self.inbox, labels={"horizon_months": HORIZON}, retention=RETENTION)
        self.inbox = self.site.workspace.inbox
        self.run()

    def next_month(self):
        self.bank.advance()
        day, closures = self.bank.as_of, self.bank.closures()
        self.extracts[day] = self.bank.extract()
        self.closures[day] = closures[closures["closed_on"] > pd.Timestamp(add_months(day, -1))]
        return day

    def send(self, day, extract=None, closures=None):
        extract = self.extracts[day] if extract is None else extract
        closures = self.closures[day] if closures is None else closures
        extract.to_csv(self.extract_path(day), index=False)
        closures.to_csv(self.closures_path(day), index=False)

    def extract_path(self, day):
        return self.inbox / f"simulated_customers_{day}.csv"

    def closures_path(self, day):
        return self.inbox / f"closures_simulated_{day}.csv"

    # The slips of a month's delivery. Each is put right, sooner or later, by sending the month again.

    def late_extract(self, day):
        self.extract_path(day).unlink()

    def missing_closures(self, day):
        self.closures_path(day).unlink()

    def stale_closures(self, day):
        self.send(day, closures=self.closures[add_months(day, -1)])

    def closures_with_live_customers(self, day):
        live = self.extracts[day][["customer_id"]][:10].assign(closed_on=pd.Timestamp(day), reason="moved")
        self.send(day, closures=pd.concat([self.closures[day], live]))

    def repeated_extract(self, day):
        self.send(day, self.extracts[add_months(day, -1)])

    def cut_extract(self, day):
        self.send(day, self.extracts[day][:3000])

    def wrong_values(self, day):
        self.send(day, self.extracts[day].assign(balance=self.extracts[day]["balance"].to_numpy() + 1))

    def misdated_extract(self, day):
        wrong = self.random.choice([add_months(day, 12), add_months(day, -24), day + timedelta(10)])
        self.true_dates[wrong] = day
        self.extract_path(day).rename(self.extract_path(wrong))
        self.run()
        self.extract_path(wrong).rename(self.extract_path(day))

    def check_current_list(self, today):
        super().check_current_list(today)
        for path in self.inbox.glob("closures*"):
            assert not self.current_keys() & set(self.site.table(path)["customer_id"])

    def check_the_year_is_clean(self):
        workspace, last, closures = self.site.workspace, self.bank.as_of, self.bank.closures()
        known = files_known_on(workspace, workspace.scan(), date.max)
        history = load_history(workspace, known, workspace.settings.columns)
        assert history.labelled_dates() == list(self.extracts)[:-HORIZON]
        churn = closures[~closures["reason"].isin(NOT_CHURN)]
        for day in history.labelled_dates():
            keys = history.extracts[day].read([KEY])[KEY]
            assert keys.tolist() == self.extracts[day]["customer_id"].tolist()
            left = churn["customer_id"][churn["closed_on"] <= pd.Timestamp(add_months(day, HORIZON))]
            assert (history.closures.churned(keys, day, history.labels) == keys.isin(left)).all()
        scored = self.site.table(workspace.reports(last) / "scores.csv")["customer_id"]
        assert scored.tolist() == self.extracts[last]["customer_id"].tolist()


@pytest.mark.parametrize("seed", range(YEARS or 1))
def test_no_list_is_wrong_nothing_is_lost_and_the_corrected_year_is_a_clean_one(
    unorchestrated, tmp_path, monkeypatch, seed
):
    me = ExtractOperator(tmp_path, seed)
    monkeypatch.setattr("churnwatch.sources.inbox.end_of_this_month", lambda: add_months(me.bank.as_of, 1))
    slips = [me.late_extract, me.missing_closures, me.stale_closures, me.closures_with_live_customers]
    slips += [me.repeated_extract, me.cut_extract, me.wrong_values, me.misdated_extract]
    events = [me.opt_out, me.opt_out, me.change_settings_and_reissue, me.train_and_roll_back, me.restore]
    me.play_year(slips, events)
    me.check_the_year_is_clean()
