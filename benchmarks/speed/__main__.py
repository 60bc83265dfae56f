"""Churnwatch beside its peers, as whole processes: make bench [ONLY="train score"]"""

import argparse
import os
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import pandas as pd

from benchmarks.speed import inputs
from benchmarks.speed.timing import Timing, best_of, timed
from churnwatch.evaluation.ranking import roc_auc
from churnwatch.workspace import Workspace
from flows.server import prefect_server, wait_for_server
from monitoring.records import Cycle

OURS, DVC = (Path(sys.executable).with_name(name) for name in ("churnwatch", "dvc"))


def show(work: str, ours: Timing, peer: Timing | None = None, more: str = "") -> None:
    beside = f"{peer} | {peer.seconds / ours.seconds:.2f}× as fast" if peer else "|"
    print(f"| {work} | {ours} | {beside} | {more} |", flush=True)


@dataclass
class Bench:
    folder: Path
    data: Path
    peers: Path

    def peer(self, *arguments: object) -> Timing:
        return timed(self.folder, self.peers, Path(__file__).with_name("peer.py"), *arguments)

    @cached_property
    def s4e1(self) -> pd.DataFrame:
        """Every fourth row is held out."""
        rows = pd.read_csv(self.data / "s4e1_train.csv.zip")
        inputs.write(rows[rows.index % 4 != 3], self.folder / "training.csv")
        inputs.write(rows[3::4], self.folder / "held_out.csv")
        return rows

    @cached_property
    def first_training(self) -> Timing:
        assert len(self.s4e1)
        timed(self.folder, OURS, "init", "bank", "--data", "training.csv", "--as-of", "2026-01")
        return timed(self.folder / "bank", OURS, "train")

    @cached_property
    def bank(self) -> Path:
        assert self.first_training
        timed(self.folder / "bank", OURS, "run")
        return self.folder / "bank"

    @cached_property
    def forest(self) -> str:
        assert len(self.s4e1)
        self.peer("fit_forest", "training.csv", "forest.joblib")
        return "forest.joblib"

    def extract(self, rows: int) -> Path:
        path = self.folder / f"customers_{rows}_2026-02.csv"
        return path if path.exists() else inputs.write(inputs.redrawn(self.s4e1, rows, rows), path)

    def auc(self, name: str) -> str:
        scores = pd.read_csv(self.folder / name)["churn_probability"]
        return f"{roc_auc(self.s4e1['Exited'][3::4], scores):.4f}"

    def train(self) -> None:
        ours = self.first_training
        timed(self.folder / "bank", OURS, "score", "../held_out.csv", "--out", "../ours.csv")
        for peer, more in (("autogluon", ()), ("flaml", (ours.seconds,))):
            timing = self.peer(peer, "training.csv", "held_out.csv", f"{peer}.csv", *more)
            show(
                f"train, S4E1, beside {peer}",
                ours,
                timing,
                f"ROC AUC {self.auc('ours.csv')} and {self.auc(f'{peer}.csv')}",
            )

    def score(self) -> None:
        large, small = self.extract(1_000_000), self.extract(1000)
        ours = best_of(2, self.bank, OURS, "score", large, "--out", "../scores.csv")
        show("score, 1 million", ours, self.peer("score", self.forest, large, "scores.csv"))
        imports = best_of(3, self.folder, sys.executable, "-c", "import sklearn, great_expectations")
        show(
            "score, 1,000, beside the imports",
            best_of(3, self.bank, OURS, "score", small, "--out", "../scores.csv"),
            imports,
        )

    def quick(self) -> None:
        dvc_status = best_of(5, self.bank, DVC, "status")
        for command in ("run", "status", "--help"):
            show(
                f"{command}, nothing new, beside dvc status", best_of(5, self.bank, OURS, command), dvc_status
            )

    def cycle(self, rows: int = 1_000_000) -> None:
        script = self.peer("cycle", self.forest, "training.csv", self.extract(rows), "scores.csv")
        served, alone = (self._with_new_extract(rows, name) for name in ("served", "alone"))
        with prefect_server(Workspace.open(served), scheduling=True):
            wait_for_server(Workspace.open(served))
            show(f"run, {rows:,}, server running", timed(served, OURS, "run"), script)
        show(f"run, {rows:,}, own server", timed(alone, OURS, "run"), script)
        for root in (served, alone):
            done = Workspace.open(root).ledger.need(Cycle)
            assert (done.as_of.month, done.decision, bool(done.call_list)) == (2, "keep", True)
            shutil.rmtree(root)

    def huge(self) -> None:
        self.cycle(10_000_000)

    def history(self) -> None:
        timings = []
        for customers in (50_000, 500_000):
            files = inputs.history(self.folder / f"files{customers}", customers, 24)
            timed(self.folder, OURS, "init", f"history{customers}", "--data", files)
            timings.append(timed(self.folder / f"history{customers}", OURS, "train"))
        show("train, 24 months of 500,000, beside 50,000", timings[1], timings[0])

    def wide(self) -> None:
        inputs.write(inputs.wide(50_000, 1), self.folder / "wide_2026-01.csv")
        later = inputs.write(inputs.wide(50_000, 2).drop(columns="churn"), self.folder / "wide_2026-02.csv")
        show("init, 300 columns", timed(self.folder, OURS, "init", "wide", "--data", "wide_2026-01.csv"))
        root = self.folder / "wide"
        show("dvc repro, 300 columns", timed(root, DVC, "repro"))
        timed(root, OURS, "run")
        shutil.copy(later, root / "data" / "inbox")
        commands = [
            ("check", later),
            ("score", later, "--out", "../s.csv"),
            ("run",),
            ("explain", 2_000_001),
            ("profile",),
        ]
        for command in commands:
            show(f"{command[0]}, 300 columns", timed(root, OURS, *command))

    def others(self) -> None:
        large, root = self.extract(1_000_000), self._with_new_extract(1_000_000, "others")
        timed(root, OURS, "run")
        for command in [("check", large), ("explain", 1_000_001), ("results",), ("profile",), ("train",)]:
            show(f"{command[0]}, with S4E1 labelled and 1 million scored", timed(root, OURS, *command))
        show(
            "init, S4E1",
            timed(self.folder, OURS, "init", "plain", "--data", "training.csv", "--as-of", "2026-01"),
        )
        for state in ("S4E1", "nothing changed"):
            show(f"dvc repro, {state}", timed(self.folder / "plain", DVC, "repro"))

    def library(self) -> None:
        """Calls within a process that has loaded its model, so these are not whole processes."""
        predictor = Workspace.open(self.bank).predictor()
        for rows, repeats in ((1, 20), (1000, 5), (100_000, 1)):
            frame = inputs.redrawn(self.s4e1, rows, rows)
            for call in (predictor.score, predictor.explain):
                seconds = min(repeat(partial(call, frame), number=1, repeat=repeats + 1))
                print(f"| predictor.{call.__name__}, {rows:,} rows | {seconds:.3f} s | | | |", flush=True)

    def _with_new_extract(self, rows: int, name: str) -> Path:
        root = Path(shutil.copytree(self.bank, self.folder / name, symlinks=True))
        os.link(self.extract(rows), root / "data" / "inbox" / "customers_2026-02.csv")
        return root


def main() -> None:
    every = ["train", "score", "quick", "cycle", "huge", "history", "wide", "others", "library"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(every)}")
    parser.add_argument("--peers", type=Path, required=True, help="the Python of the peers' environment")
    arguments = parser.parse_args()
    if "CHURNWATCH_TEST_DATA" not in os.environ:
        parser.error("set CHURNWATCH_TEST_DATA to the folder with s4e1_train.csv.zip")
    print("| Work | Churnwatch | Peer | Ratio | |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), Path(os.environ["CHURNWATCH_TEST_DATA"]), arguments.peers.absolute())
        for name in arguments.only or every:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
