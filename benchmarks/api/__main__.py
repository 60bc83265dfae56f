"""`churnwatch api` beside FastAPI with the SMOTE forest, among many customers, and under load."""

import argparse
import json
import os
import shutil
import socket
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from benchmarks.speed import inputs
from benchmarks.speed.peer import fit_forest
from benchmarks.speed.timing import timed
from churnwatch.settings.params import write_settings

OURS, TOKEN = Path(sys.executable).with_name("churnwatch"), "benchmark"
FIRST_KEY = 1_000_000  # of a redrawn extract
CLIENTS = 20


class Client(HTTPConnection):
    def ask(self, path, row=None):
        """The answer, and how many milliseconds it took."""
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        body, start = row and json.dumps({"rows": [row]}).encode(), time.perf_counter()
        self.request("POST" if row else "GET", path, body, headers)
        response = self.getresponse()
        answer = response.read()
        took = 1000 * (time.perf_counter() - start)
        if response.status != 200:
            raise RuntimeError(f"{response.status}: {answer}")
        return json.loads(answer), took


@contextmanager
def serving(folder, *command):
    """The command's last argument is a free port. Gives that, and the process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"CHURNWATCH_API_TOKEN": TOKEN}
    with Popen([*command, str(port)], cwd=folder, env=environment, stdout=DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), closing(Client("127.0.0.1", port)) as client:
                    client.ask("/openapi.json")
                    break
                time.sleep(0.2)
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def spread(times):
    return f"{np.median(times):.1f} ms (99th percentile {np.percentile(times, 99):.1f})"


@dataclass
class Bench:
    folder: Path
    s4e1: pd.DataFrame
    large: int
    seconds: int

    @cached_property
    def bank(self):
        """With default settings."""
        if not (self.folder / "bank").exists():
            inputs.write(self.s4e1[self.s4e1.index % 4 != 3], self.folder / "training.csv")
            timed(self.folder, OURS, "init", "bank", "--data", "training.csv", "--as-of", "2026-01")
            timed(self.folder / "bank", OURS, "run")
        return self.folder / "bank"

    @cached_property
    def rows(self):
        """Held out of training."""
        return self.s4e1[3::4].drop(columns="Exited")[:1000].to_dict("records")

    def scored(self, customers):
        root = self.folder / f"bank{customers}"
        if not root.exists():
            shutil.copytree(self.bank, root, symlinks=True)
            inputs.write(inputs.redrawn(self.s4e1, customers, 1), root / "data/inbox/customers_2026-02.csv")
            write_settings(root / "params.yaml", root / "params.yaml", {"inbox": {"max_row_fall": 0.99}})
            timed(root, OURS, "run")
        return root

    def post(self):
        bank, forest = self.bank, self.folder / "forest.joblib"
        if not forest.exists():
            fit_forest(self.folder / "training.csv", forest)
        peer = (self.folder, sys.executable, Path(__file__).with_name("peer.py"), forest)
        with serving(bank, OURS, "api", "--port") as (ours, _), serving(*peer) as (theirs, _):
            clients = [Client("127.0.0.1", port) for port in (ours, theirs)]
            times = np.array([[client.ask("/score", row)[1] for client in clients] for row in self.rows])
        ratio = np.median(times[:, 1]) / np.median(times[:, 0])
        print(f"One posted row: {spread(times[:, 0])}; the peer {spread(times[:, 1])}; {ratio:.2f}× as fast")

    def lookup(self):
        sizes, random = (10_000, self.large), np.random.default_rng(0)
        with ExitStack() as stack:
            roots = [self.scored(size) for size in sizes]
            servers = [stack.enter_context(serving(root, OURS, "api", "--port")) for root in roots]
            clients = [Client("127.0.0.1", port) for port, _ in servers]
            paths = [
                [f"/customers/{FIRST_KEY + random.integers(size)}" for size in sizes] for _ in range(1000)
            ]
            times = np.array(
                [[c.ask(path)[1] for c, path in zip(clients, pair, strict=True)] for pair in paths]
            )
            memory = [process.memory_info().rss / 1e9 for _, process in servers]
        for size, taken, gigabytes in zip(sizes, times.T, memory, strict=True):
            print(f"One customer among {size:,}: {spread(taken)}, in {gigabytes:.1f} GB")
        print(f"That is {np.median(times[:, 1]) / np.median(times[:, 0]):.2f} times as long")

    def load(self):
        """The clients never pause, and go on until the cycle has ended too."""
        root = self.folder / "loaded"
        shutil.rmtree(root, ignore_errors=True)
        shutil.copytree(self.scored(10_000), root, symlinks=True)
        inputs.write(inputs.redrawn(self.s4e1, 100_000, 2), root / "data/inbox/customers_2026-03.csv")

        def ask(seed):
            client, random, results = Client("127.0.0.1", port, timeout=60), np.random.default_rng(seed), []
            while not cycle.done() or time.monotonic() < max(start + self.seconds, cycle.result() + 2):
                number = random.integers(10_000)
                request = (
                    ("/score", self.rows[number % 1000])
                    if seed % 2
                    else (f"/customers/{FIRST_KEY + number}",)
                )
                try:
                    answer, took = client.ask(*request)
                    results.append((f"answers of {answer['as_of']}", took))
                except (OSError, RuntimeError) as error:
                    results.append((f"ERROR {error}", np.nan))
                    client.close()
            return results

        with serving(root, OURS, "api", "--port") as (port, _), ThreadPoolExecutor(CLIENTS + 1) as pool:
            start = time.monotonic()
            cycle = pool.submit(lambda: timed(root, OURS, "run") and time.monotonic())
            outcomes, times = zip(
                *(each for some in pool.map(ask, range(CLIENTS)) for each in some), strict=True
            )
            lasted = time.monotonic() - start
        print(f"{CLIENTS} clients for {lasted:.0f} s, with a cycle of {cycle.result() - start:.0f} s:")
        print(f"  {np.isnan(times).sum()} errors; {spread(times)}; {dict(Counter(outcomes))}")


def main():
    every = ["post", "lookup", "load"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(every)}")
    parser.add_argument("--customers", type=int, default=10_000_000, help="in the large workspace")
    parser.add_argument("--seconds", type=int, default=60, help="of load")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which the workspaces are kept for the next time"
    )
    arguments = parser.parse_args()
    if "CHURNWATCH_TEST_DATA" not in os.environ:
        parser.error("set CHURNWATCH_TEST_DATA to the folder with s4e1_train.csv.zip")
    s4e1 = pd.read_csv(Path(os.environ["CHURNWATCH_TEST_DATA"], "s4e1_train.csv.zip"))
    with TemporaryDirectory() as temporary:
        folder = Path(arguments.keep or temporary).resolve()
        folder.mkdir(exist_ok=True)
        bench = Bench(folder, s4e1, arguments.customers, arguments.seconds)
        for name in arguments.only or every:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
