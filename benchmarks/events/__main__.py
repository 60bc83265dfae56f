"""Features from events: how well they predict on three real logs, and how fast they are built."""

import argparse
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.events.logs import LOGS, outcomes, until
from benchmarks.events.scale import build_seconds, measure_scale
from churnwatch.dates import add_months
from churnwatch.evaluation.ranking import roc_auc
from churnwatch.keys import KEY
from churnwatch.setup.hints import Hints
from churnwatch.setup.tables.given import Given
from churnwatch.sources.month_ends import open_rollup
from tasks.create import init_workspace
from tests.workspaces import Site, without_orchestration


def set_up(folder, events, as_of, horizon):
    """As `init --events FILE --horizon MONTHS` does, on what was known on the date."""
    until(events, as_of).to_parquet(folder / "events.parquet", index=False)
    hints = Hints.typed([f"labels.horizon_months={horizon}"], key="customer")
    return init_workspace(
        folder / "bank", None, hints, as_of, None, tables=Given(events=folder / "events.parquet")
    )[0]


def accuracy(folder, log, events, arguments):
    as_of = add_months(log.as_of, -arguments.earlier)
    site, left = Site(set_up(folder, events, as_of, log.horizon).root), outcomes(events, as_of, log.horizon)
    with without_orchestration():
        (cycle,) = site.run()
    if not cycle.scores:
        return {"no scores": " ".join(cycle.summary)}
    scores = pd.read_csv(site.root / cycle.scores, index_col="customer_id")["churn_probability"]
    assert set(scores.index) == set(left.index)
    return {"customers": len(left), "ROC AUC": roc_auc(left, scores[left.index]), "best anchor": log.anchor}


def speed(folder, log, events, arguments):
    """Seconds for all month-ends, the best of a few. Churnwatch's include reading and writing its files."""
    workspace = set_up(folder, events, log.as_of, log.horizon)
    seconds, rollup = {"Churnwatch": min(build_seconds(workspace) for _ in range(3))}, open_rollup(workspace)
    rows = [
        pd.DataFrame(
            {
                "customer": rollup.rows(day)[KEY].astype(int),
                "time": pd.Timestamp(day) + pd.Timedelta("23:59:59"),
            }
        ).assign(
            left=lambda rows, day=day: rows["customer"].map(outcomes(events, day, log.horizon)).astype(float)
        )
        for day in rollup.dates
    ]
    pd.concat(rows).to_parquet(folder / "ends.parquet", index=False)
    for peer, times in (("getml", 3), ("featuretools", 1)):
        if python := getattr(arguments, peer):
            command = [
                python,
                Path(__file__).with_name("peer.py"),
                peer,
                folder / "events.parquet",
                folder / "ends.parquet",
            ]
            runs = [subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(times)]
            seconds[peer] = min(float(run.stdout.split()[-2]) for run in runs)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["accuracy", "speed", "scale"])
    parser.add_argument("--data", type=Path, default=os.environ.get("CHURNWATCH_TEST_DATA"))
    parser.add_argument("--earlier", type=int, default=0, help="months before the reported dates, for tuning")
    for peer in ("getml", "featuretools"):
        parser.add_argument(f"--{peer}", type=Path, help=f"the Python of an environment with {peer}")
    arguments, rows = parser.parse_args(), {}
    if arguments.part == "scale":
        with TemporaryDirectory() as folder:
            measure_scale(Path(folder))
        return
    for log in LOGS:
        with TemporaryDirectory() as folder:
            part = {"accuracy": accuracy, "speed": speed}[arguments.part]
            rows[log.name] = part(Path(folder), log, log.read(arguments.data / "events"), arguments)
    print(pd.DataFrame(rows).T.round(4).to_string())


if __name__ == "__main__":
    main()
