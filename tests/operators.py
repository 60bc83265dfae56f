"""An operator who works a simulated bank month by month, and the checks that hold after each run.

By default a year stops after eight months, with each error made once. CHURNWATCH_TEST_YEARS=20 plays that
many whole years, each with a seed of its own.
"""

import os
import shutil
from contextlib import suppress
from random import Random

import pandas as pd

from churnwatch.dates import add_months
from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.promotion.by_hand import roll_back
from churnwatch.store.lists import Listed, Withdrawn, current_list
from churnwatch.store.scores import Scores, replaced_scores, scores_of
from tasks.reissue import list_to_reissue, withdraw_by_hand
from tests.workspaces import Site

HORIZON, COOL_OFF_DAYS = 3, 90
RETENTION = {"capacity": 60, "control_share": 0.2, "cool_off_days": COOL_OFF_DAYS}
YEARS = int(os.environ.get("CHURNWATCH_TEST_YEARS", 0))
MONTHS = 12 if YEARS else 8


class Operator:
    """A subclass sets `site` and `inbox`, and has `next_month` and `send` for its kind of delivery."""

    def __init__(self, bank, seed):
        self.random, self.bank = Random(seed), bank
        self.owed = []  # corrections that are still to be made
        self.opted_out, self.issued, self.true_dates = set(), {}, {}

    def play_year(self, errors, events):
        errors += self.random.choices([*errors, self.send], k=MONTHS - len(errors))
        events += self.random.choices([*events, self.correct], k=MONTHS - len(events))
        for error, event in zip(
            self.random.sample(errors, MONTHS), self.random.sample(events, MONTHS), strict=True
        ):
            self.play_month(error, event)
        self.correct()
        self.run()

    # What else happens between deliveries.

    def opt_out(self):
        keys = sorted(self.current_keys())[:4] + self.random.sample(
            list(self.bank.extract()["customer_id"]), 40
        )
        name = self.random.choice(["do_not_contact_2024-01.csv", f"opt_outs_{self.bank.as_of}.csv"])
        pd.DataFrame({"customer_id": keys}).to_csv(self.inbox / name, index=False)
        self.opted_out.update(keys)

    def change_settings_and_reissue(self):
        share, capacity = self.random.choice([0.1, 0.3]), self.random.choice([30, 90])
        self.site.set(retention={"control_share": share, "capacity": capacity})
        with suppress(Refused):
            withdraw_by_hand(self.site.workspace, list_to_reissue(self.site.workspace), "New plan", None)

    def train_and_roll_back(self):
        with suppress(Refused):
            self.site.train()
            roll_back(self.site.workspace, "Doubts", None)

    def restore(self):
        """From the backup that the manual describes."""
        old, self.site = self.site.root, Site(self.site.root.with_name(f"{self.site.root.name}r"))
        for kept in ("data/inbox", "data/store", "data/reports"):
            shutil.copytree(old / kept, self.site.root / kept, copy_function=shutil.copy)
        shutil.copy(old / "params.yaml", self.site.root)
        self.inbox = self.site.workspace.inbox

    def play_month(self, error, event):
        self.send(day := self.next_month())
        error(day)
        self.owed.append(day)
        self.run()
        if self.random.random() < 0.6:
            self.correct()
        event()
        self.run()

    def correct(self):
        while self.owed:
            self.send(self.owed.pop())

    def run(self):
        self.site.run()
        if listed := current_list(self.site.workspace.ledger):
            arms = arms_in(scores_of(self.site.workspace, listed.as_of))
            self.issued.setdefault((listed.as_of, listed.edition), arms)
            self.check_current_list(listed.as_of)
        self.check_nothing_is_lost()

    def current_keys(self):
        listed = current_list(self.site.workspace.ledger)
        path = listed and self.site.workspace.reports(listed.as_of) / "call_list.csv"
        return set(self.site.table(path)["customer_id"]) if path else set()

    def check_current_list(self, today):
        keys = self.current_keys()
        assert keys and not keys & self.opted_out
        for (written, _), arms in self.issued.items():
            day = today if written == today else self.true_dates.get(written, written)
            if today < add_months(day, HORIZON):
                assert not keys & set(arms.index[arms == "held back"])
            if 0 < (today - day).days <= COOL_OFF_DAYS:
                assert not keys & set(arms.index)

    def check_nothing_is_lost(self):
        workspace = self.site.workspace
        kept = {
            (each.as_of, each.edition): scores_of(workspace, each.as_of)
            for each in workspace.ledger.all(Listed)
        }
        kept |= {(w.as_of, w.edition): replaced_scores(workspace, w) for w in workspace.ledger.all(Withdrawn)}
        assert all(arms_in(kept[which]).equals(arms) for which, arms in self.issued.items())


def arms_in(scores: Scores):
    status = pd.read_parquet(scores.plan)["status"].astype("str").set_axis(scores.read([KEY])[KEY])
    return status[status.isin(["listed", "held back"])]
