"""The API's process."""

import os
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from churnwatch.errors import Refused


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Refused(
            f"Can't listen on {host}, port {port}: {cause}. Give another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def configure(app: FastAPI, certificate: Path | None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http="h11",  # it limits the size of the request line and headers too
        ws="none",
        access_log=False,  # a path holds a customer's key
        log_level="error",
        server_header=False,
        headers=[("Cache-Control", "no-store")],
        ssl_certfile=certificate,
        timeout_keep_alive=75,  # longer than a proxy's, so that it is the client that hangs up
        timeout_graceful_shutdown=5,
    )
    try:
        config.load()
    except OSError:
        raise Refused(f"{certificate} must be a PEM file with a certificate and its private key.") from None
    return uvicorn.Server(config)
