"""A local Prefect server, on loopback, that lives no longer than the command that needs it."""

import os
import secrets
import socket
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from churnwatch.errors import Refused
from churnwatch.files import atomically, write_text
from churnwatch.workspace import Workspace

STARTUP_SECONDS = 300
LOCAL = "CHURNWATCH_LOCAL_SERVER"
URL, SECRET = "PREFECT_API_URL", "PREFECT_API_AUTH_STRING"
DATABASE_PREFIXES = ("PREFECT_SERVER_DATABASE_", "PREFECT_API_DATABASE_")


def secret_path(workspace: Workspace) -> Path:
    """It is there from when `serve` starts until it stops in good order."""
    return workspace.data / "prefect" / "secret"


@contextmanager
def prefect_server(workspace: Workspace, *, scheduling: bool = False) -> Iterator[None]:
    """Point Prefect at the user's server, else at the one that `serve` runs here, else at a new one.

    Enter this before importing Prefect, which reads its settings once. The server starts in the
    background, and `wait_for_server` waits for it.
    """
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "WARNING" if scheduling else "CRITICAL")
    if os.environ.get(URL):
        yield
        return
    home = workspace.data / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    os.environ["PREFECT_HOME"] = str(home)
    os.environ["no_proxy"] = ",".join(
        filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"])
    )
    if served := _served(workspace):
        if scheduling:
            raise Refused(f"`churnwatch serve` is running for this workspace already, on port {served[0]}.")
        with _api_at(*served):
            yield
        return
    with _new_server(workspace, scheduling=scheduling) as (port, secret), _api_at(port, secret):
        yield


def is_starting(patience: float = 0.02) -> bool:
    if LOCAL not in os.environ:
        return False
    return not _answers(urlsplit(os.environ[URL]).port or 0, os.environ[SECRET], patience)


def wait_for_server(workspace: Workspace) -> None:
    if is_starting(STARTUP_SECONDS):
        raise Refused(
            f"The local Prefect server didn't start; see {workspace.data / 'prefect' / 'server.log'}. "
            "Deleting that folder loses only Prefect's run history."
        )


def _served(workspace: Workspace) -> tuple[int, str] | None:
    """The port and the secret of the server that `serve` runs."""
    path = secret_path(workspace)
    with suppress(FileNotFoundError, ValueError):
        port, secret = int(path.with_name("port").read_text()), path.read_text()
        return (port, secret) if _answers(port, secret, 10) else None
    return None


@contextmanager
def _new_server(workspace: Workspace, *, scheduling: bool) -> Iterator[tuple[int, str]]:
    """Each has a new secret, so that one sent to a port where another program now listens opens nothing."""
    path, secret = secret_path(workspace), f"churnwatch:{secrets.token_urlsafe()}"
    with (
        _listen(workspace.settings.schedule.port if scheduling else 0) as listener,
        path.with_name("server.log").open("w") as log,
    ):
        port, mode = listener.getsockname()[1], "scheduling" if scheduling else "passing"
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "flows.api", str(listener.fileno()), mode],
            env=_build_environment(secret),
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C must reach the flows first, so that they can report to it
        )
    try:
        if scheduling:
            write_text(path.with_name("port"), str(port))
            with atomically(path) as draft:
                draft.touch(0o600)
                draft.write_text(secret)
        yield port, secret
    finally:
        if scheduling:
            path.unlink(missing_ok=True)
        server.terminate()
        try:
            server.wait(10)
        except subprocess.TimeoutExpired:
            server.kill()


def _build_environment(secret: str) -> dict[str, str]:
    """Return the local server's environment. It omits a team's database, which would be migrated."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(DATABASE_PREFIXES)}
    return inherited | {"PREFECT_SERVER_API_AUTH_STRING": secret, SECRET: secret}


@contextmanager
def _api_at(port: int, secret: str) -> Iterator[None]:
    os.environ.update({URL: f"http://127.0.0.1:{port}/api", SECRET: secret, LOCAL: "1"})
    try:
        yield
    finally:
        del os.environ[URL], os.environ[SECRET], os.environ[LOCAL]


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise Refused(f"Can't listen on port {port}: {error.strerror}. Change schedule.port.") from None


def _answers(port: int, secret: str, timeout: float) -> bool:
    login = {"Authorization": f"Basic {b64encode(secret.encode()).decode()}"}
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=timeout)) as connection:
            connection.request("GET", "/api/admin/version", headers=login)
            return connection.getresponse().status == 200
    except OSError, HTTPException:
        return False
