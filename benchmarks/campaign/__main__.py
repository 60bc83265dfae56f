"""What a list that learns earns, and whether its results can be believed. See docs/measurements.md."""

import argparse

import pandas as pd

from benchmarks.campaign.coverage import Uncalled, coverage_trial
from benchmarks.campaign.earnings import OfferCampaign, run_campaign, start_campaign
from churnwatch.simulation.offers import OfferBank

BANKS = {"small": (10_000, 500), "large": (100_000, 2_500)}  # customers, and calls a month
CAMPAIGNS_FOR_A_BANK = 10


def earnings(seed, size, alike):
    start = start_campaign(seed, *BANKS[size])
    without, _ = run_campaign(start, OfferCampaign.assumed, alike)
    earned, lessons = run_campaign(start, OfferCampaign.learning, alike)
    row = {"without learning": without, "learning": earned}
    if not alike:
        row["ceiling"], _ = run_campaign(start, OfferCampaign.all_knowing)
    by_uplift = sum(lesson.by_uplift for lesson in lessons)
    return row | {"lists by uplift": by_uplift, "last save rate": lessons[-1].save_rate}


def show_earnings(seeds, size, alike):
    rows = {}
    for seed in seeds:
        rows[seed] = earnings(seed, size, alike)
        print(f"seed {seed}:", ", ".join(f"{name} {n:.2f}" for name, n in rows[seed].items()), flush=True)
    table = pd.DataFrame(rows).T
    for policy in table.columns.intersection(["learning", "ceiling"]):
        ratios, overall = table[policy] / table["without learning"], table.sum()
        print(
            f"{policy}: {overall[policy] / overall['without learning']:.3f} times the list without learning "
            f"({ratios.min():.2f} to {ratios.max():.2f} by seed)"
        )
    print(f"Uplift went live in {(table['lists by uplift'] > 0).sum()} of {len(table)} seeds.")


def show_coverage(seeds):
    rows = []
    for seed in seeds:
        uncalled = Uncalled(OfferBank(BANKS["small"][0], seed))
        for repeat in range(CAMPAIGNS_FOR_A_BANK):
            rows += coverage_trial(uncalled, seed * CAMPAIGNS_FOR_A_BANK + repeat)
    figures = pd.DataFrame(rows).groupby("figures")
    print(figures.mean().round(3).assign(intervals=figures.size()).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["differing", "alike", "coverage"])
    parser.add_argument("--bank", choices=BANKS, default="small")
    parser.add_argument("--seed", type=int, default=1000, help="the first")
    parser.add_argument("--seeds", type=int, help="10, or 100 for coverage")
    arguments = parser.parse_args()
    first = arguments.seed
    if arguments.part == "coverage":
        show_coverage(range(first, first + (arguments.seeds or 100)))
    else:
        show_earnings(
            range(first, first + (arguments.seeds or 10)), arguments.bank, arguments.part == "alike"
        )


if __name__ == "__main__":
    main()
