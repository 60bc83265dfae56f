"""From each seed's figures to means, spreads, and what becomes of a paper's conclusions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from churnwatch.studies.running import Runs
from churnwatch.studies.study import Claim, Study

COLUMNS = ["experiment", "variant", "metric", "measured", "spread", "published"]


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    # For each seed, the claimed winner's figure less that of its best rival on the same split.
    leads: list[float]

    @property
    def wins(self) -> int:
        return sum(lead > 0 for lead in self.leads)

    @property
    def lead(self) -> float:
        return float(np.mean(self.leads))


def by_seed(study: Study, runs: Runs) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (*key, metric, seed, figures[metric])
            for key, seeds in runs.figures.items()
            for metric in study.metrics
            for seed, figures in seeds.items()
            if metric in figures
        ],
        columns=["experiment", "variant", "metric", "seed", "measured"],
    )


def summarise(study: Study, runs: Runs, *, papers_data: bool) -> pd.DataFrame:
    """`measured` is the mean over seeds, and `spread` their standard deviation, which one seed lacks."""
    groups = by_seed(study, runs).groupby(COLUMNS[:3], sort=False)["measured"]
    table = groups.agg(measured="mean", spread="std")
    published = {
        (*variant.key, metric): value
        for variant in study.variants
        for metric, value in variant.published.items()
        if papers_data
    }
    return table.assign(published=[published.get(row, np.nan) for row in table.index]).reset_index()


def weigh_claims(study: Study, runs: Runs) -> list[Verdict]:
    """Each is judged on the seeds where all of its variants ran."""
    table, verdicts = by_seed(study, runs), []
    for claim in study.claims:
        wide = table[table["metric"] == claim.metric].pivot(
            index="seed", columns=COLUMNS[:2], values="measured"
        )
        figures = wide.reindex(columns=[claim.winner, *claim.rivals]).dropna().to_numpy()
        if len(figures):
            verdicts.append(Verdict(claim, (figures[:, 0] - figures[:, 1:].max(axis=1)).tolist()))
    return verdicts
