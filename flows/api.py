"""The local server's process: Prefect's API and UI, for this machine's own pages and programs only."""

import os
import socket
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from threading import Thread

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def same_origin_only(app: ASGIApp, port: int) -> ASGIApp:
    """CORS alone would let any web page post to the server, or reach it by a rebound name."""
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
    origins = {None, *(f"http://{host}" for host in hosts)}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = None if scope["type"] == "lifespan" else Headers(scope=scope)
        if headers is None or (headers.get("host") in hosts and headers.get("origin") in origins):
            await app(scope, receive, send)
        else:
            await PlainTextResponse("Closed to other origins", 403)(scope, receive, send)

    return guarded


def drop_damaged_database(home: Path) -> None:
    """It holds only the history of runs. A first start that was killed leaves half a schema."""
    try:
        with closing(sqlite3.connect(home / "prefect.db", timeout=60)) as database:
            database.execute("select * from alembic_version")
            is_sound = database.execute("pragma quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        is_sound = False
    if not (is_sound and any(home.glob("migrated-*"))):
        for path in [*home.glob("prefect.db*"), *home.glob("migrated-*")]:
            path.unlink()


def run_server(listener: socket.socket, *, scheduling: bool) -> None:
    port = listener.getsockname()[1]
    home = Path(os.environ["PREFECT_HOME"])
    os.environ.update(
        PREFECT_UI_ENABLED=str(scheduling),
        PREFECT_UI_API_URL="/api",
        PREFECT_UI_STATIC_DIRECTORY=str(home / "ui"),
        PREFECT_SERVER_CORS_ALLOWED_ORIGINS=f"http://127.0.0.1:{port}",
        PREFECT_API_BLOCKS_REGISTER_ON_START="false",
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
    )
    drop_damaged_database(home)
    migrated = home / f"migrated-{version('prefect')}"
    os.environ["PREFECT_API_DATABASE_MIGRATE_ON_START"] = str(not migrated.exists())

    # Prefect reads its settings when it is imported.
    import uvicorn
    from prefect.server.api.server import create_app

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                migrated.touch()

    app = same_origin_only(create_app(ephemeral=not scheduling, final=True), port)
    Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)).run([listener])


def end_with_parent() -> None:
    """The system closes the pipe from the command that started us, however that ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=end_with_parent, daemon=True).start()
    run_server(socket.socket(fileno=int(sys.argv[1])), scheduling="scheduling" in sys.argv)
