"""`churnwatch api` as a process."""

import re
import socket
import ssl

import httpx
import psutil
import trustme

from tests.processes import running, wait_until
from tests.workspaces import customers


def test_it_never_starts_without_a_token(live_site):
    refused = live_site.shell("churnwatch", "api", "--port", 0, exit_code=2, CHURNWATCH_API_TOKEN=" ")
    assert "Set CHURNWATCH_API_TOKEN" in refused.stderr


def test_it_listens_on_loopback_logs_no_customer_and_stops_in_good_order(site, tmp_path):
    log, pem, authority, trust = (
        tmp_path / "log",
        tmp_path / "api.pem",
        trustme.CA(),
        ssl.create_default_context(),
    )
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(trust)
    command = ("churnwatch", "api", "--port", 0, "--certificate", pem)
    with running(site.root, log, *command, CHURNWATCH_API_TOKEN="sesame") as server:
        url = wait_until(lambda: re.search(r"https://[\d.:]+", log.read_text()), log, 120)[0]
        (address,) = [each.laddr for each in psutil.Process(server.pid).net_connections()]
        assert address.ip == "127.0.0.1"
        headers = {"Authorization": "Bearer sesame"}
        with httpx.Client(base_url=url, headers=headers, verify=trust, trust_env=False, timeout=60) as api:
            assert api.get("/customers/00002345").headers["Cache-Control"] == "no-store"
            row = customers(1, 1).to_dict("records")[0]
            assert api.post("/score", json=row | {"Balance": "00002345 and more"}).status_code == 422
            with trust.wrap_socket(socket.create_connection(address), server_hostname=address.ip) as raw:
                raw.sendall(b"GET /customers/00002345 HTTP/1.1\r\nFiller: " + b"x" * 70_000)
                assert raw.recv(100).startswith(b"HTTP/1.1 400")
            next((site.workspace.store / "scores").glob("*/")).joinpath("part-9.parquet").write_text(
                "00002345"
            )
            assert api.get("/customers/00002345").status_code == 500
    assert (server.returncode, "2345" in log.read_text(), "sesame" in log.read_text()) == (0, False, False)
