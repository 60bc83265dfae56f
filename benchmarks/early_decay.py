"""How soon the email warns that the reasons for leaving have changed, and how often it warns for nothing."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from churnwatch.simulation import Bank, Scenario, write_month
from churnwatch.store.records import Review
from tests.workspaces import Site, without_orchestration

HISTORY, QUIET, CHANGED = 9, 5, 2


def warnings(seed, customers, folder):
    """For each month after the first list."""
    bank = Bank(customers, seed, scenario=Scenario(new_reasons=HISTORY + QUIET))
    for _ in range(HISTORY):
        write_month(bank, folder / "history")
        bank.advance()
    site = Site.init(folder, folder / "history", training={"families": ["boosting"]})
    site.run()
    for _ in range(QUIET + CHANGED):
        write_month(bank, site.workspace.inbox)
        site.run()
        bank.advance()
    return [review.decay is not None for review in site.workspace.ledger.all(Review)[1:]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(400, 410))
    parser.add_argument("--customers", type=int, default=10_000)
    arguments, months = parser.parse_args(), []
    for seed in arguments.seeds:
        with TemporaryDirectory() as folder, without_orchestration():
            months.append(warnings(seed, arguments.customers, Path(folder)))
    print(
        f"False warnings: {sum(sum(each[:QUIET]) for each in months)} in {QUIET * len(months)} quiet months"
    )
    for within in range(1, CHANGED + 1):
        warned = sum(any(each[QUIET : QUIET + within]) for each in months)
        print(f"Warned by month {within}: {warned} of {len(months)}")


if __name__ == "__main__":
    main()
