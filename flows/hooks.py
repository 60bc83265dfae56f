"""Reporting the ends of scheduled runs that a flow can't report itself."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from prefect.client.schemas.objects import FlowRun, State
from ruamel.yaml import YAML

from churnwatch.errors import Refused
from churnwatch.settings.params import Settings
from churnwatch.workspace import Workspace
from monitoring.mail.notices import report_failure

KILLED = "It was killed. The usual cause is a lack of memory, and the system's log would show that."


def report_stop(flow: object, flow_run: FlowRun, state: State[object]) -> None:
    """Prefect calls this after a crash, from the process that started the run, and after a failure."""
    if not flow_run.deployment_id:  # whoever gave the command sees how it ends
        return
    root = Path(flow_run.parameters.get("root", ".")).resolve()
    try:
        workspace = Workspace.open(root)
    except Refused as refusal:
        with suppress(Exception):  # the slip may be in the mail's own settings
            email = YAML(typ="safe").load(root / "params.yaml")["email"]
            report_failure(Workspace(root, Settings(email=email)), str(refusal), date.today())
        return
    if state.is_crashed():
        report_failure(workspace, KILLED, date.today())
