"""The year of operator errors on raw tables with ids, and advisers who work the lists on a shared drive."""

import shutil
from unittest.mock import patch

import pandas as pd
import pytest

from churnwatch.dates import add_months
from churnwatch.keys import KEY
from churnwatch.simulation import Bank, write_tables
from churnwatch.sources.month_ends import open_rollup
from churnwatch.store.lists import current_list
from tasks.prune import prune
from tests.advisers import mark_opt_outs
from tests.operators import HORIZON, RETENTION, YEARS, Operator
from tests.raw_tables import init_site, iterate_months
from tests.workspaces import Site

HISTORY = 7


class RawTableOperator(Operator):
    def __init__(self, directory, seed):
        super().__init__(Bank(1500, seed, "2024-01-31"), seed)
        self.months, self.tables = iterate_months(self.bank), {}  # the right tables, by date
        self.drive, self.saved_files, self.erased = directory / "drive", {}, set()
        self.inbox = directory / "history"
        for _ in range(HISTORY):
            self.send(self.next_month())
        retention = RETENTION | {"capacity": 40, "deliver_to": str(self.drive)}
        self.site = init_site(directory, self.inbox, HORIZON).set(retention=retention)
        self.inbox = self.site.workspace.inbox
        self.run()

    def next_month(self):
        day, tables = next(self.months)
        self.tables[day] = tables
        return day

    def send(self, day, transactions=None):
        transactions = self.get_transactions(day) if transactions is None else transactions
        write_tables(self.tables[day] | {"transactions": transactions}, day, self.inbox)

    def correct(self):
        """Send each month again, with its transactions in a CSV file beside the wrong one."""
        while self.owed:
            day = self.owed.pop()
            others = {name: rows for name, rows in self.tables[day].items() if name != "transactions"}
            write_tables(others, day, self.inbox)
            self.get_transactions(day).to_csv(
                self.inbox / f"transactions_{day}_v2_simulated.csv", index=False
            )

    def get_transactions(self, day):
        return self.tables[day]["transactions"]

    # The errors in a month's delivery.

    def delay_transactions(self, day):
        (self.inbox / f"transactions_{day}_simulated.parquet").unlink()

    def delay_accounts(self, day):
        (self.inbox / f"accounts_{day}_simulated.parquet").unlink()

    def double_rows(self, day):
        rows = self.get_transactions(day)
        self.send(day, pd.concat([rows, rows.assign(transaction_id="X" + rows["transaction_id"])]))

    def drop_week(self, day):
        rows = self.get_transactions(day)
        self.send(day, rows[~rows["booked_on"].dt.day.between(8, 14)])

    def scale_amounts(self, day):
        rows = self.get_transactions(day)
        self.send(day, rows.assign(amount=(rows["amount"] * 100).round()))

    def overlap_and_repeat_ids(self, day):
        rows = self.get_transactions(day)
        self.send(day, pd.concat([self.get_transactions(add_months(day, -1))[-3000:], rows, rows[:50]]))

    def send_full_dump(self, day):
        self.send(day, pd.concat(map(self.get_transactions, self.tables)))

    def archive_oldest_month_for_one_run(self, day):
        paths = list(self.inbox.glob(f"*_{min(self.tables)}_*"))
        archived = [path.rename(self.drive.with_name(path.name)) for path in paths]
        self.run()
        is_listed = current_list(self.site.workspace.ledger).as_of == day
        features = open_rollup(self.site.workspace).rows(day)
        for path, source in zip(paths, archived, strict=True):
            source.rename(path)
        assert not is_listed or features.equals(open_rollup(self.site.workspace).rows(day))

    # What advisers do, and what else happens between deliveries.

    def get_current_workbook(self):
        as_of = current_list(self.site.workspace.ledger).as_of
        (path,) = set(self.drive.glob(f"{as_of}/call_list_*.xlsx")) - self.saved_files.keys()
        return path

    def save_opt_outs(self, target=None):
        """Mark the first rows of the current list, and save it over itself or as `target`."""
        source = self.get_current_workbook()
        self.opted_out |= mark_opt_outs(source, range(3), target := target or source)
        self.saved_files[target] = target.read_bytes()

    def opt_out_in_copy(self):
        self.save_opt_outs(self.drive / f"Copy of list {len(self.saved_files)}.xlsx")

    def opt_out_in_first_months_directory(self):
        self.save_opt_outs(min(self.drive.glob("*/")) / f"Nachtrag {len(self.saved_files)}.xlsx")

    def opt_out_in_csv(self):
        path = self.get_current_workbook().with_name(f"calls {len(self.saved_files)}.csv")
        keys = sorted(self.current_keys())[:2]
        pd.DataFrame({"customer_id": keys, "Do not call again": "yes"}).to_csv(path, sep=";", index=False)
        self.opted_out.update(keys)
        self.saved_files[path] = path.read_bytes()

    def opt_out_after_half_save(self):
        path = self.get_current_workbook()
        content = path.read_bytes()
        path.write_bytes(content[:2000])
        self.site.run()
        path.write_bytes(content)
        self.save_opt_outs()

    def opt_out_while_runs_crash(self):
        self.opt_out()
        self.save_opt_outs()
        with (
            patch("churnwatch.sources.month_ends.RollUp", side_effect=MemoryError),
            pytest.raises(MemoryError),
        ):
            self.site.run()
        self.check_current_list(current_list(self.site.workspace.ledger).as_of)

    def erase_customer(self):
        key = min(self.current_keys())
        prune(self.site.workspace, None, [key], None)
        self.erased.add(key)
        self.opted_out.add(key)
        self.issued = {which: arms.drop(key, errors="ignore") for which, arms in self.issued.items()}

    def check_current_list(self, today):
        super().check_current_list(today)
        assert all(path.read_bytes() == content for path, content in self.saved_files.items())
        delivered = self.site.table(self.drive / f"{today}/call_list_{today}.csv")
        for table in (delivered, pd.read_excel(self.get_current_workbook(), dtype=str)):
            assert set(table["customer_id"]) == self.current_keys()

    def check_year_equals_clean_one(self, directory):
        clean, last = Site(directory), self.bank.as_of
        for day, tables in self.tables.items():
            write_tables(tables, day, directory / "data/inbox")
        shutil.copy(self.site.root / "params.yaml", directory)
        expected, actual = (open_rollup(site.workspace) for site in (clean, self.site))

        def exclude_erased(rows):
            return rows[~rows[KEY].isin(self.erased)].sort_values(list(rows)).reset_index(drop=True)

        for day in expected.dates:
            pd.testing.assert_frame_equal(actual.rows(day), exclude_erased(expected.rows(day)))
        churn_events = [exclude_erased(rollup.leaving(last).table) for rollup in (actual, expected)]
        pd.testing.assert_frame_equal(*churn_events)
        assert current_list(self.site.workspace.ledger).as_of == last


@pytest.mark.parametrize("seed", range(YEARS or 1))
def test_year_of_operator_errors_on_raw_tables_never_lists_a_customer_who_opted_out(
    unorchestrated, tmp_path, seed
):
    operator = RawTableOperator(tmp_path, seed)
    errors = [
        *(operator.delay_transactions, operator.delay_accounts, operator.double_rows, operator.drop_week),
        *(operator.scale_amounts, operator.overlap_and_repeat_ids, operator.send_full_dump),
        operator.archive_oldest_month_for_one_run,
    ]
    events = [
        *(operator.opt_out_in_copy, operator.opt_out_in_first_months_directory, operator.opt_out_in_csv),
        *(operator.opt_out_after_half_save, operator.opt_out_while_runs_crash, operator.erase_customer),
        *(operator.change_settings_and_reissue, operator.restore),
    ]
    operator.play_year(errors, events)
    operator.check_year_equals_clean_one(tmp_path / "clean")
