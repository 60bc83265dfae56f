"""The deployments, on a real Prefect server."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import httpx
import psutil

from churnwatch.store.challenges import Challenge
from tests.processes import running, wait_until
from tests.smtp_server import free_port
from tests.workspaces import customers


def test_overdue_runs_give_one_retraining_and_one_email_and_a_worker_runs_the_same_flow(site, smtp, tmp_path):
    port, log = free_port(), tmp_path / "serve.log"
    site.set(email=smtp.settings, schedule={"port": port, "cron": "0 3 1 1 *", "timezone": "Europe/Paris"})
    secret = site.root / "data/prefect/secret"
    secret.parent.mkdir(exist_ok=True)
    for name in ("prefect.db", "port", f"migrated-{version('prefect')}"):
        secret.with_name(name).write_text("damaged")
    api = httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=120, trust_env=False)

    def post(path, **body):
        """Prefect answers 503 while its database is busy, and its own clients try again too."""

        def answer():
            with suppress(httpx.TransportError, FileNotFoundError):
                api.auth = tuple(secret.read_text().split(":"))
                response = api.post(path, json=body)
                return response.status_code != 503 and response

        return wait_until(answer, log).raise_for_status().json()

    def found(kind):
        return post(f"/{kind}/filter")

    def schedule_run(deployment, time):
        state = {"type": "SCHEDULED", "state_details": {"scheduled_time": str(time)}}
        path = f"/deployments/{deployment['id']}/create_flow_run"
        return post(path, state=state, idempotency_key=str(time))["id"]

    with api, running(site.root, log, "churnwatch", "serve") as server:
        deployments = wait_until(lambda: len(both := found("deployments")) == 2 and both, log)
        (monitoring,) = [deployment for deployment in deployments if deployment["schedules"]]
        assert monitoring["schedules"][0]["schedule"]["timezone"] == "Europe/Paris"
        assert api.get("/health", headers={"Origin": "http://other.test"}).status_code == 403
        assert api.get("/health", headers={"Host": "other.test"}).status_code == 403
        assert api.post("/deployments/filter", auth=None).status_code == 401
        assert not secret.stat().st_mode & 0o077
        assert "already" in site.shell("churnwatch", "serve", exit_code=2).stderr

        site.drop("2026-02", customers(1, older=12, labelled=True))
        overdue = [schedule_run(monitoring, datetime.now(UTC) - timedelta(days)) for days in range(1, 6)]

        def states():
            return {run["state_type"] for run in found("flow_runs") if run["id"] in overdue}

        wait_until(lambda: not states() & {"SCHEDULED", "PENDING", "RUNNING"}, log)
        assert states() == {"COMPLETED"}, log.read_text()
        assert len(site.workspace.ledger.all(Challenge)) == 2
        assert ["drift" in message["Subject"] for message in smtp.messages] == [True]
        assert {"stage: train", "validate partition", "list calls"} <= {
            task["name"] for task in found("task_runs")
        }
        assert '"drift"' in found("artifacts")[0]["data"]
        assert str(secret) in log.read_text()
        assert secret.read_text() not in log.read_text()

        site.drop("2026-03", customers(2, older=12))
        doomed = schedule_run(monitoring, datetime.now(UTC))
        wait_until(lambda: api.get(f"/flow_runs/{doomed}").json().get("state_type") == "RUNNING", log)
        max(psutil.Process(server.pid).children(), key=psutil.Process.create_time).kill()
        wait_until(lambda: len(smtp.messages) == 2, log)
        assert "It was killed" in smtp.messages.pop().get_content()
        assert smtp.recipients[-1] == ["data@bank.test"]

        own_server = {
            "PREFECT_API_AUTH_STRING": secret.read_text(),
            "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
            "PREFECT_HOME": str(tmp_path / "home"),
            "PWD": str(site.root),
        }
        site.set(workspace={"name": "retail"})
        site.shell("prefect", "work-pool", "create", "churnwatch", "--type", "process", **own_server)
        site.shell("prefect", "--no-prompt", "deploy", "--all", **own_server)
        namesake = site.copy(tmp_path / "other")
        refused = namesake.shell("prefect", "--no-prompt", "deploy", "--all", exit_code=1, **own_server)
        assert "another workspace.name" in " ".join((refused.stdout + refused.stderr).split())
        site.shell("prefect", "deployment", "run", "monitoring/retail", **own_server)
        site.shell("prefect", "worker", "start", "--pool", "churnwatch", "--run-once", **own_server)
        assert [message["Subject"].split()[-1] for message in smtp.messages] == ["[site]", "[retail]"]
        assert not (site.root / "data/reports/2026-03-31/call_list.csv").stat().st_mode & 0o077
        children = psutil.Process(server.pid).children(recursive=True)

    assert server.returncode == 0, log.read_text()
    assert psutil.wait_procs(children, timeout=20)[1] == []
