"""The commands that keep running."""

import os
import signal
from contextlib import suppress
from datetime import date
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from churnwatch.errors import Failed, discreetly
from churnwatch_cli.output import Output, command

if TYPE_CHECKING:
    from churnwatch.workspace import Workspace

app = typer.Typer()

Systemd = Annotated[bool, typer.Option("--systemd", help="Print a systemd unit for it instead.")]


@app.command()
def serve(systemd: Systemd = False) -> None:
    """Run the schedule, on a local Prefect server unless PREFECT_API_URL names one."""
    from churnwatch.runtime.systemd import service_unit
    from churnwatch.workspace import Workspace
    from monitoring.mail.notices import report_failure

    with command() as output:
        workspace = Workspace.open()
        if systemd:
            typer.echo(service_unit(workspace.root, "serve"))
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop in good order, while starting too
        try:
            with discreetly():
                _run_schedule(workspace, output)
        except Failed as failure:
            report_failure(workspace, f"`churnwatch serve` has stopped. {failure}", date.today())
            raise
        output.say("Stopped.")


@app.command()
def api(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Any other lets other machines in.")] = "127.0.0.1",
    certificate: Annotated[
        Path | None, typer.Option(metavar="PEM", help="A certificate and its private key, for HTTPS.")
    ] = None,
    systemd: Systemd = False,
) -> None:
    """Serve customers' scores, and score posted rows, to callers who have CHURNWATCH_API_TOKEN."""
    from churnwatch.runtime.systemd import service_unit
    from churnwatch.workspace import Workspace

    with command() as output:
        workspace, host = Workspace.open(), host.strip() or "127.0.0.1"  # an empty one would mean all
        if systemd:
            https = f' --certificate "{certificate.resolve()}"' if certificate else ""
            typer.echo(service_unit(workspace.root, f"api --host {host} --port {port}{https}"))
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _run_api(workspace, host, port, certificate, output)
        output.say("Stopped.")


def _run_api(workspace: Workspace, host: str, port: int, certificate: Path | None, output: Output) -> None:
    from churnwatch.serving.token import read_token

    token = read_token()
    from churnwatch.serving.app import create_app
    from churnwatch.serving.live import Live
    from churnwatch.serving.server import configure, listen

    live = Live(workspace)
    server = configure(create_app(live, token), certificate)
    with listen(host, port) as listener:
        live.warm_up()
        address, port = listener.getsockname()[:2]
        if not (certificate or ip_address(address).is_loopback):
            output.say("Without --certificate or a proxy for HTTPS, the token and scores travel unencrypted.")
        url = f"{'https' if certificate else 'http'}://{f'[{address}]' if ':' in address else address}:{port}"
        output.say(f"Listening on {url}, as described at /openapi.json. Stop with Ctrl-C.")
        server.run([listener])


def _run_schedule(workspace: Workspace, output: Output) -> None:
    from flows.server import LOCAL, prefect_server, secret_path, wait_for_server
    from monitoring.mail.notices import report_failure

    schedule, secret = workspace.settings.schedule, secret_path(workspace)
    was_killed = secret.exists()
    with prefect_server(workspace, scheduling=True):
        from flows.deployments import claim_name, next_runs, serve_deployments

        first = next_runs(schedule)["cron"]
        wait_for_server(workspace)
        if LOCAL in os.environ:
            output.say(f"Prefect's UI: http://127.0.0.1:{schedule.port}, with the password in {secret}")
            if was_killed:
                report_failure(
                    workspace, "`churnwatch serve` was killed, and has started again.", date.today()
                )
        else:
            claim_name(str(workspace.root))
        output.say(f"Monitoring on '{schedule.cron}' ({schedule.timezone}), next at {first:%Y-%m-%d %H:%M}.")
        output.say("Stop with Ctrl-C.")
        serve_deployments(workspace)
