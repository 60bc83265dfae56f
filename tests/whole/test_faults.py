import errno
import os
from itertools import count
from textwrap import dedent

import pytest

from churnwatch import files
from churnwatch.errors import Failed
from tests.faults import assert_same_as_undisturbed, drop_a_month_that_retrains, kill_run
from tests.fred_server import serve_fred
from tests.smtp_server import smtp_server
from tests.workspaces import customers

# Loaded by every Python process that a run starts.
CONNECTION_LOGGER = """
    import os, sys

    def note(event, arguments):
        if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
            place = arguments[0] if event == "socket.getaddrinfo" else arguments[1]
            with open(os.environ["CONNECTIONS"], "a") as log:
                print(place[0] if isinstance(place, tuple) else place, file=log)

    sys.addaudithook(note)
"""


@pytest.fixture
def undisturbed(site, tmp_path):
    drop_a_month_that_retrains(site)
    copy = site.copy(tmp_path / "undisturbed")
    copy.run()
    return copy


def test_killed_runs_are_finished_by_the_next(site, undisturbed, smtp, tmp_path):
    site.set(email=smtp.settings)
    for step, delay in [("Stage: features", 0.1), ("List calls", 0.05)]:
        assert kill_run(site, tmp_path / "run.log", step, delay)
    site.shell("churnwatch", "run")
    assert_same_as_undisturbed(site, undisturbed, smtp)


def test_a_disk_that_fills_at_any_write_loses_nothing(site, undisturbed, smtp, monkeypatch):
    site.set(email=smtp.settings | {"technical": []})
    monkeypatch.delenv("CHURNWATCH_DEBUG")
    flush, failures = files._flush, 0
    for room in range(0, 200, 9):
        written = count()

        def filling(path, written=written, room=room):
            if next(written) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            flush(path)

        monkeypatch.setattr(files, "_flush", filling)
        try:
            site.run()
            break
        except Failed as failure:
            assert "No space left on device" in str(failure)
            failures += 1
    assert failures >= 5
    assert_same_as_undisturbed(site, undisturbed, smtp)


def test_a_second_run_says_that_one_is_working(site):
    with site.workspace.locked():
        assert "Another Churnwatch run" in site.shell("churnwatch", "run", exit_code=2).stderr


def test_a_cycle_without_fred_or_smtp_stays_on_loopback(site, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(dedent(CONNECTION_LOGGER))
    drop_a_month_that_retrains(site)
    site.set(training={"families": ["logistic", "network", "boosting"]})
    site.shell("churnwatch", "run", PYTHONPATH=str(tmp_path), CONNECTIONS=str(tmp_path / "connections"))
    assert set((tmp_path / "connections").read_text().split()) <= {"127.0.0.1", "localhost", "b'127.0.0.1'"}


def test_secrets_and_customers_are_in_nothing_that_a_failing_cycle_writes(site, tmp_path):
    markers = {"FRED_API_KEY": "zqmarkfredkey", "SMTP_PASSWORD": "zqmarkpassword"}
    marked = {"Client No": "zqmarkkey", "Surname": "Zqmark", "Region": "Zqmarkplace", "Logins": "zqmarkcell"}
    printed = ""
    with serve_fred({}) as fred, smtp_server() as smtp:
        fred.fault = 400
        site.set(email=smtp.settings)
        for seed, month, exit_code in ((1, "2026-02", 0), (2, "2026-03", 2)):
            frame = customers(seed).astype({"Logins": object})
            frame.loc[0, list(marked)] = list(marked.values())
            site.drop(month, frame)
            if exit_code:
                site.drop("closures_2026-03.csv", frame[["Client No"]][:1].assign(closed_on="zqmarkdate"))
            done = site.shell("churnwatch", "run", exit_code=exit_code, **fred.environment | markers)
            printed += done.stdout + done.stderr
    assert fred.requests
    assert "Traceback" not in printed
    assert "zqmark" not in printed.lower()

    holds_customers = ("inbox", "cache", "scores", "calls", "scores.csv", "call_list.csv", "call_list.xlsx")
    for path in filter(os.path.isfile, site.root.rglob("*")):
        content = path.read_bytes().lower()
        assert not any(secret.encode() in content for secret in markers.values()), path
        assert b"zqmark" not in content or set(holds_customers) & set(path.parts), path
    assert (site.root / "data/prefect/prefect.db").exists()
    assert [letter[:7] for letter in site.letters()] == ["2026-01", "2026-02", "failure", "notice-"]
