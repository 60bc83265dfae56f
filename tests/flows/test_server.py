import os
from unittest.mock import patch

from churnwatch.settings.params import Settings
from churnwatch.workspace import Workspace
from flows.server import prefect_server


def test_prefect_server_team_database_url_is_not_inherited(tmp_path):
    names = ["PREFECT_SERVER_DATABASE_CONNECTION_URL", "PREFECT_API_DATABASE_CONNECTION_URL"]
    with (
        patch.dict(os.environ, dict.fromkeys(names, f"sqlite+aiosqlite:///{tmp_path}/team.db")),
        patch("flows.server.subprocess.Popen") as start_process,
        prefect_server(Workspace(tmp_path, Settings())),
    ):
        environment = start_process.call_args.kwargs["env"]
    assert environment.keys().isdisjoint(names)
    assert environment["PREFECT_HOME"] == str(tmp_path / "data" / "prefect")
