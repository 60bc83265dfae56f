"""The same cycle on one machine and on a real cluster."""

import os
import shutil
import signal
from datetime import date

from distributed import Client, LocalCluster

from churnwatch.setup.hints import Hints
from churnwatch.simulation import Bank, RawTables, write_tables
from churnwatch.sources.month_ends import open_rollup
from tasks.create import init_workspace
from tasks.stages import run_stage
from tests.processes import running, wait_until
from tests.smtp_server import free_port
from tests.workspaces import Site, customers


def test_a_cluster_that_loses_a_worker_gives_what_one_machine_gives(site, tmp_path):
    site.drop("2026-02", customers(1, 6000, older=12, labelled=True))
    address, log = f"tcp://127.0.0.1:{free_port()}", tmp_path / "run.log"
    spread = site.copy(tmp_path / "spread").set(compute={"dask_scheduler": address, "partition_rows": 1000})
    (alone,) = site.run()

    scheduler = ("scheduler", "--host", address, "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = (
        "worker",
        address,
        "--host",
        "127.0.0.1",
        "--nthreads",
        1,
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    )
    with (
        running(tmp_path, tmp_path / "scheduler.log", "dask", *scheduler),
        running(tmp_path, tmp_path / "first.log", "dask", *worker) as first,
        running(tmp_path, tmp_path / "second.log", "dask", *worker),
        Client(address, timeout=120, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        (doomed,) = [name for name, pid in client.run(os.getpid).items() if pid == first.pid]
        with running(spread.root, log, "churnwatch", "run") as run:
            wait_until(lambda: client.processing()[doomed] or run.poll() is not None, log)
            first.send_signal(signal.SIGKILL)
            assert run.wait(600) == 0, log.read_text()

    assert "Score partitions (6)" in log.read_text()
    cycle = spread.json("status")["cycles"][-1]
    assert (cycle["verdict"], cycle["decision"]) == (alone.verdict, alone.decision)
    for path in (alone.scores, alone.call_list, "data/store/models/v2/model/model.json"):
        assert (spread.root / path).read_bytes() == (site.root / path).read_bytes()


def test_raw_tables_are_rolled_up_by_workers_to_the_same_rows(tmp_path):
    bank = Bank(300, start="2025-01-31")
    tables = RawTables(bank)
    for _ in range(3):
        write_tables(tables.next_month(), bank.as_of, tmp_path / "tables")
        bank.advance()
    site = Site(init_workspace(tmp_path / "bank", tmp_path / "tables", Hints(), None, None)[0].root)
    alone = open_rollup(site.workspace).rows(date(2025, 3, 31))
    shutil.rmtree(site.workspace.cache)
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        site.set(compute={"dask_scheduler": cluster.scheduler_address, "partition_rows": 500})
        for stage in ("snapshot", "rollup"):
            run_stage(site.workspace, stage, None)
    rollup = open_rollup(site.workspace)
    assert not any(rollup.steps(rollup.dates)) and len(rollup.month_end(rollup.dates[-1]).parts) > 1
    assert rollup.rows(date(2025, 3, 31)).equals(alone)
